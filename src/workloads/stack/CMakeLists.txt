add_layer(stack . files impl)
target_link_libraries(warpscope_stack PUBLIC warpscope_engine
                                      PRIVATE CFITSIO::cfitsio hwy::hwy PNG::PNG TBB::tbb TIFF::TIFF)

add_layer(stack_ui ui)
target_link_libraries(warpscope_stack_ui PUBLIC warpscope_stack warpscope_ui)

target_link_libraries(warpscope_workloads INTERFACE warpscope_stack_ui)
