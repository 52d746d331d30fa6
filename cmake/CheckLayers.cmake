# Fails if a source in FOLDER includes a header of a later layer than its own.
#
#   cmake -DFOLDER=harness -DLAYERS="base;model;..." -P cmake/CheckLayers.cmake
cmake_minimum_required(VERSION 4.4)

file(GLOB_RECURSE sources RELATIVE ${FOLDER} ${FOLDER}/*.cpp ${FOLDER}/*.hpp)
foreach(source IN LISTS sources)
  string(REGEX MATCH "^[^/]*" own ${source})
  list(FIND LAYERS ${own} own_place)
  if(own_place EQUAL -1)
    message(SEND_ERROR "${source} is in none of the layers that harness/CMakeLists.txt lists")
  endif()
  file(STRINGS ${FOLDER}/${source} includes REGEX "^#include \"[^/]*/")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^#include \"([^/]*)/.*" "\\1" layer "${line}")
    list(FIND LAYERS ${layer} place)
    if(place GREATER own_place)
      message(SEND_ERROR "${source} may not use ${layer}, which is a later layer than ${own}")
    endif()
  endforeach()
endforeach()
