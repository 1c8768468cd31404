# embed_files(TARGET HEADER FUNCTION FILE...): puts files into the binary, and defines `EmbeddedFiles FUNCTION()`, which
# HEADER declares. A file of the project goes by its path from the root, any other by its name. The assembler reads
# them: GCC 14 has no #embed, and a byte array is slow to compile.
function(embed_files target header function)
  set(blobs "")
  set(rows "")
  set(index 0)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    if(NOT name MATCHES "^(src|assets|shaders)/")
      cmake_path(GET file FILENAME name)
    endif()
    set(begin ${target}_embedded_${index})
    string(APPEND blobs "asm(R\"(.pushsection .rodata\n${begin}: .incbin \"${file}\"\n${begin}_end: .byte 0\n.popsection)\");\n"
                        "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${begin}[], ${begin}_end[];\n")
    string(APPEND rows "      {\"${name}\", {${begin}, ${begin}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@header@"
@blobs@
warpscope::EmbeddedFiles @function@() {
  static const EmbeddedFile files[] = {
@rows@  };
  return EmbeddedFiles(files);
}
]])
  # In a unity file it would lose these dependencies, and an edited kernel would not be embedded again.
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
