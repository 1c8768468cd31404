cmake_minimum_required(VERSION 3.31)
include(cmake/cuda_architecture.cmake)
project(Warpscope VERSION 0.1.0 LANGUAGES CXX CUDA)

option(BUILD_TESTING "Offer the test targets" ON)
option(WARPSCOPE_MPI "Also build warpscope-mpi, with the MPI that CMake finds" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # clang-tidy cannot read the flags that scanning adds
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(third_party)
include(cmake/layer.cmake)
include(cmake/embed.cmake)
add_subdirectory(src)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
