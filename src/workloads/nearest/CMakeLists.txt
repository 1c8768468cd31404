add_layer(nearest . impl)
target_link_libraries(warpscope_nearest PUBLIC warpscope_engine PRIVATE hwy::hwy TBB::tbb)

add_layer(nearest_ui ui)
target_link_libraries(warpscope_nearest_ui PUBLIC warpscope_nearest warpscope_ui)

target_link_libraries(warpscope_workloads INTERFACE warpscope_nearest_ui)
