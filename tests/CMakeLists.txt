include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
add_executable(warpscope_tests ${sources})
target_include_directories(warpscope_tests PRIVATE .)
target_link_libraries(warpscope_tests PRIVATE warpscope_cli embree GTest::gmock_main OpenSSL::Crypto)
target_compile_definitions(warpscope_tests PRIVATE WARPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(warpscope_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>"
                                                  "$<$<COMPILE_LANGUAGE:CXX>:<nlohmann/json.hpp$<ANGLE-R>>")
# The code under test is optimised. The tests themselves only need to compile quickly.
target_compile_options(warpscope_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
add_dependencies(warpscope_tests warpscope)

# A test with Gpu in its name needs one, and carries the label.
gtest_discover_tests(warpscope_tests TEST_FILTER "-*Gpu*" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
gtest_discover_tests(warpscope_tests TEST_FILTER "*Gpu*" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS gpu)
