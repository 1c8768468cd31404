add_layer(genes . impl)
target_link_libraries(warpscope_genes PUBLIC warpscope_engine PRIVATE hwy::hwy TBB::tbb)

add_layer(genes_ui ui)
target_link_libraries(warpscope_genes_ui PUBLIC warpscope_genes warpscope_ui)

target_link_libraries(warpscope_workloads INTERFACE warpscope_genes_ui)
