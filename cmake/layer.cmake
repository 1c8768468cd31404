# The compiler settings of all our code. Floating-point contraction is off so that the host's results do not depend on
# its instruction set. Counting cells needs POPCNT, which x86-64 processors have had since 2008.
add_library(warpscope_options INTERFACE)
set(host_options -Wall -Wextra -Wshadow -ffp-contract=off -mpopcnt)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC spends a tenth of its time collecting its own garbage. This lets it use 1 GB before it starts to.
  list(APPEND host_options --param=ggc-min-heapsize=1048576)
endif()
list(JOIN host_options "," nvcc_host_options)
target_include_directories(warpscope_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(warpscope_options INTERFACE
  # Tables are written with designated initialisers that leave out the defaults.
  "$<$<COMPILE_LANGUAGE:CXX>:${host_options};-Wpedantic;-Wconversion;-Wno-sign-conversion;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${nvcc_host_options},-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr;-lineinfo>")

# Parsing the standard library is most of a small file's compile time. The window and the command line have no inner
# loop, and build much faster with less optimisation, which needs precompiled headers of its own.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/headers.cpp CONTENT "")
foreach(target warpscope_headers warpscope_light_headers)
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/headers.cpp)
  target_link_libraries(${target} PRIVATE warpscope_options fmt::fmt)
  foreach(header algorithm chrono cmath deque filesystem functional map memory optional stop_token string thread variant
                 vector fmt/format.h)
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endforeach()
set(light_optimisation $<$<CONFIG:Release>:-O1>)
target_compile_options(warpscope_light_headers PRIVATE ${light_optimisation})

# Most of a file's compile time goes on headers and templates that its neighbours have too, so a layer is compiled as one
# C++ file and one CUDA file. File-local names must therefore differ within a layer. Highway's files include themselves,
# and Thrust's are slow enough without being rebuilt for a change in a plain kernel.
option(WARPSCOPE_UNITY "Compile each layer's files together" ON)
function(compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARPSCOPE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} heavy LIMIT_COUNT 1 REGEX "^#include <(hwy|thrust|cub|CLI)/")
    if(heavy)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# add_layer(NAME FOLDER...): the static library warpscope_NAME, from the sources directly in those folders.
function(add_layer name)
  set(patterns "")
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns ${folder}/*.cpp ${folder}/*.cu)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(warpscope_${name} STATIC ${sources})
  target_link_libraries(warpscope_${name} PUBLIC warpscope_options)
  compile_together(warpscope_${name} ${sources})
  set(headers warpscope_headers)
  if(name MATCHES "(^|_)(ui|cli)$")
    target_compile_options(warpscope_${name} PRIVATE ${light_optimisation})
    set(headers warpscope_light_headers)
  endif()
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(warpscope_${name} REUSE_FROM ${headers})
  endif()
endfunction()

# add_portable_layer(NAME FOLDER...): a layer that also goes into the runtime of users' programs. That library must load
# beside any compiler's libstdc++, so these layers link nothing, and use only the headers of core and fmt.
function(add_portable_layer name)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
  add_layer(${name} ${ARGN})
  set_target_properties(warpscope_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(warpscope_${name} PRIVATE fmt::fmt-header-only)
endfunction()
