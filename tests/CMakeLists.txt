include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX "/tests/fuzz/[^/]*$")
# A folder named `programs` holds whole programs, which the tests hand to `warpscope inspect`.
list(FILTER sources EXCLUDE REGEX "/tests/([a-z_]+/)+programs/")
add_executable(warpscope_tests ${sources})
target_include_directories(warpscope_tests PRIVATE .)
target_link_libraries(warpscope_tests PRIVATE warpscope_cli warpscope_simulator embree GTest::gmock_main OpenSSL::Crypto)
target_compile_definitions(warpscope_tests PRIVATE WARPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   WARPSCOPE_ENVIRONMENT="${WARPSCOPE_ENVIRONMENT}")
target_precompile_headers(warpscope_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>"
                                                  "$<$<COMPILE_LANGUAGE:CXX>:<nlohmann/json.hpp$<ANGLE-R>>")
# The code under test is optimised. The tests themselves only need to compile quickly.
target_compile_options(warpscope_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
add_dependencies(warpscope_tests warpscope)
if(WARPSCOPE_MPI)
  add_dependencies(warpscope_tests warpscope-mpi)
endif()

# As in src/, each layer and each workload is compiled as one file.
set_target_properties(warpscope_tests PROPERTIES UNITY_BUILD ${WARPSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  string(REGEX MATCH "^(workloads/)?([a-z_]+)" folder ${name})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_2})
endforeach()

# These calls go through support/gpu_faults.cpp and dead_display.cpp.
foreach(call cudaMalloc cudaMallocPitch cudaFree cudaGraphicsGLRegisterBuffer cudaGraphicsUnregisterResource
             glfwSwapBuffers)
  target_link_options(warpscope_tests PRIVATE LINKER:--wrap=${call})
endforeach()

# scripts/fuzz builds the fuzzer. This target gives the linter its file's flags.
add_library(warpscope_fuzz_main OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp)
target_include_directories(warpscope_fuzz_main PRIVATE .)
target_link_libraries(warpscope_fuzz_main PRIVATE warpscope_options)
target_compile_definitions(warpscope_fuzz_main PRIVATE WARPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# A test with Gpu in its name needs one, and carries the label. Those take turns, since some time their kernels.
gtest_discover_tests(warpscope_tests TEST_FILTER "-*Gpu*" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
gtest_discover_tests(warpscope_tests TEST_FILTER "*Gpu*" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
