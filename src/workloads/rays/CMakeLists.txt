add_layer(rays . curves impl mesh)
target_link_libraries(warpscope_rays PUBLIC warpscope_engine PRIVATE assimp::assimp hwy::hwy TBB::tbb)

add_layer(rays_ui ui)
target_link_libraries(warpscope_rays_ui PUBLIC warpscope_rays warpscope_ui)

target_link_libraries(warpscope_workloads INTERFACE warpscope_rays_ui)
