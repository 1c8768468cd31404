add_layer(core core core/files)
target_link_libraries(warpscope_core PUBLIC fmt::fmt PRIVATE OpenSSL::Crypto PNG::PNG TBB::tbb ZLIB::ZLIB
                                                             ${CMAKE_DL_LIBS})

add_portable_layer(ptx ptx)

add_subdirectory(simulator)

add_layer(gpu gpu gpu/replay gpu/simulated)
target_link_libraries(warpscope_gpu PUBLIC warpscope_core warpscope_simulator CUDA::cudart_static
                                    PRIVATE warpscope_card CUDA::nvrtc CUDA::nvtx3 zstd::libzstd_shared)
foreach(call
    # These go through gpu/launch_watch.cpp and launch_wrappers.cuh,
    __cudaLaunchKernel cudaLaunchKernel cudaLaunchKernelExC cudaMemcpyAsync cudaMemcpy2DAsync cudaMemsetAsync
    # and these through gpu/simulated/runtime_calls.cpp.
    __cudaRegisterFatBinary __cudaRegisterFunction __cudaGetKernel cudaGetDevice cudaGetDeviceCount
    cudaDeviceGetAttribute cudaDeviceSynchronize cudaGetLastError cudaPeekAtLastError cudaFuncGetAttributes
    cudaFuncSetAttribute cudaOccupancyMaxActiveBlocksPerMultiprocessor
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags cudaStreamCreateWithFlags cudaStreamDestroy
    cudaStreamWaitEvent cudaStreamSynchronize cudaEventCreateWithFlags cudaEventDestroy cudaEventRecord
    cudaEventSynchronize)
  target_link_options(warpscope_gpu INTERFACE LINKER:--wrap=${call})
endforeach()

add_layer(engine engine/*)
target_link_libraries(warpscope_engine PUBLIC warpscope_gpu glm::glm-header-only nlohmann_json::nlohmann_json
                                              Threads::Threads)
set_source_files_properties(engine/report/report.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "WARPSCOPE_VERSION=\"${PROJECT_VERSION}\";WARPSCOPE_CUDA_VERSION=\"${CMAKE_CUDA_COMPILER_VERSION}\";WARPSCOPE_COMPILER=\"${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}\"")
embed_files(warpscope_engine engine/report/report_json.hpp warpscope::embedded_reports
            ${PROJECT_SOURCE_DIR}/assets/reports/gpu-server.json)

add_layer(user_code user_code/*)
target_link_libraries(warpscope_user_code PUBLIC warpscope_engine warpscope_messages PRIVATE warpscope_card ${CMAKE_DL_LIBS})
target_compile_definitions(warpscope_user_code PRIVATE WARPSCOPE_NVCC="${CMAKE_CUDA_COMPILER}"
                                                       WARPSCOPE_NVCC_HOST="${CMAKE_CXX_COMPILER}")
embed_files(warpscope_user_code user_code/compile/glue.hpp warpscope::user_code::embedded_glue
            ${CMAKE_CURRENT_SOURCE_DIR}/gpu/launch_wrappers.cuh)

add_layer(inspect inspect)
target_link_libraries(warpscope_inspect PUBLIC warpscope_user_code)

add_layer(program program/source program)
target_link_libraries(warpscope_program PUBLIC warpscope_inspect)
file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/lessons/*.cu)
embed_files(warpscope_program program/source/lessons.hpp warpscope::program::embedded_lessons ${lessons})

add_layer(render render)
target_link_libraries(warpscope_render PUBLIC warpscope_engine PRIVATE glad::glad glfw ${CMAKE_DL_LIBS})
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
embed_files(warpscope_render render/line_drawer.hpp warpscope::render::embedded_shaders ${shaders})

add_layer(ui ui/*)
target_link_libraries(warpscope_ui PUBLIC warpscope_program warpscope_render imgui::imgui implot::implot)
embed_files(warpscope_ui ui/widgets/theme.hpp warpscope::ui::embedded_fonts
            ${WARPSCOPE_TEXT_FONT} ${WARPSCOPE_BOLD_FONT} ${WARPSCOPE_CODE_FONT})

add_subdirectory(workloads)

add_layer(cli cli cli/run)
target_link_libraries(warpscope_cli PUBLIC warpscope_workloads warpscope_workload_uis PRIVATE CLI11::CLI11)
target_compile_definitions(warpscope_cli PRIVATE WARPSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(warpscope cli/main/main.cpp)
target_link_libraries(warpscope PRIVATE warpscope_cli)
add_dependencies(warpscope warpscope_runtime)

if(WARPSCOPE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
  add_executable(warpscope-mpi cli/mpi/main.cpp cli/mpi/mpi_team.cpp)
  target_link_libraries(warpscope-mpi PRIVATE warpscope_cli MPI::MPI_CXX)
endif()
