# An ordinary project with a Google Benchmark suite, which knows nothing of Lockstep.
cmake_minimum_required(VERSION 4.4)
project(Heat LANGUAGES CXX)
find_package(benchmark REQUIRED)

add_executable(bench bench.cpp heat.cpp)
target_link_libraries(bench PRIVATE benchmark::benchmark)
