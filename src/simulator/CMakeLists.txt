add_portable_layer(simulator_model model)
target_link_libraries(warpscope_simulator_model PUBLIC warpscope_ptx)

add_portable_layer(arithmetic arithmetic)
target_link_libraries(warpscope_arithmetic PUBLIC warpscope_simulator_model)
# Neither flag changes a result. Without them, loops with comparisons or square roots are not vectorised.
target_compile_options(warpscope_arithmetic PRIVATE -fno-trapping-math -fno-math-errno)

add_portable_layer(simulator memory program state access execution)
target_link_libraries(warpscope_simulator PUBLIC warpscope_arithmetic Threads::Threads)

add_portable_layer(card card)
target_link_libraries(warpscope_card PUBLIC warpscope_simulator_model)
target_include_directories(warpscope_card SYSTEM PUBLIC $<TARGET_PROPERTY:CUDA::cudart,INTERFACE_INCLUDE_DIRECTORIES>)

add_portable_layer(messages messages)
target_link_libraries(warpscope_messages PUBLIC warpscope_simulator_model PRIVATE nlohmann_json::nlohmann_json)

# The CUDA runtime that `inspect` links users' programs with. It carries its own libstdc++ and exports only CUDA's calls
# and a few of the C library's, so that it loads beside any compiler's.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
set(runtime_exports ${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map)
add_library(warpscope_runtime SHARED ${runtime_sources} ../core/statistics.cpp ../core/timing.cpp)
compile_together(warpscope_runtime ${runtime_sources})
target_link_libraries(warpscope_runtime PRIVATE warpscope_simulator warpscope_card warpscope_messages
                                                fmt::fmt-header-only ${CMAKE_DL_LIBS})
target_link_options(warpscope_runtime PRIVATE -static-libstdc++ -static-libgcc
                    LINKER:--no-undefined,--version-script=${runtime_exports})
set_target_properties(warpscope_runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                   LINK_DEPENDS ${runtime_exports})
