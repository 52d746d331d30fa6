# Provides Kokkos and nothing else, for a user's own project in a matrix or a bisect. The file
# kokkos-dir.txt in the build folder then says where it is, and kokkos-devices.txt what it has.
cmake_minimum_required(VERSION 4.4)
project(KokkosOnly LANGUAGES CXX)
include(../ProvideKokkos.cmake)
file(WRITE ${PROJECT_BINARY_DIR}/kokkos-dir.txt ${kokkos_package_dir})
list(JOIN Kokkos_DEVICES " and " devices)
file(WRITE ${PROJECT_BINARY_DIR}/kokkos-devices.txt ${devices})
