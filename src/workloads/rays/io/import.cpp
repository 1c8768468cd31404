#include "workloads/rays/io/import.hpp"

#include <fmt/format.h>

#include "core/files/file_name.hpp"
#include "core/text.hpp"
#include "workloads/rays/io/mesh_file.hpp"

namespace warpscope::rays {
namespace {

constexpr std::string_view what_to_export = "export the model as STL, OBJ, PLY or glTF";

MeshFile open_mesh_file(const std::filesystem::path& path, const std::stop_token& stop) {
  MeshFile file{path, 0, stop};
  std::error_code problem;
  const auto status = std::filesystem::status(path, problem);
  if (problem) throw file.error(fmt::format("cannot read it: {}; check the path", problem.message()));
  if (is_directory(status)) throw file.error("this is a folder; name a mesh file in it");
  if (!is_regular_file(status)) throw file.error("this is a pipe or a device; save the mesh to a file");
  file.size = static_cast<std::int64_t>(std::filesystem::file_size(path));
  if (file.size == 0) throw file.error("the file is empty; export the model again");
  return file;
}

// An IGES file's first line has its section, S, in column 73, and then its number.
bool starts_as_iges(std::string_view start) {
  return start.size() >= 80 && start[72] == 'S' && parse_integer(start.substr(73, 7)) == 1;
}

void refuse_other_content(const MeshFile& file, std::string_view extension) {
  const std::string start = is_binary_stl(file) ? "" : file.bytes(0, 80);
  const auto cad = [&](std::string_view format) {
    return file.error(fmt::format("this is {} file, which holds surfaces and no mesh; {}", format, what_to_export));
  };
  if (extension == ".step" || extension == ".stp" || start.find("ISO-10303-21;") < 8) throw cad("a STEP");
  if (extension == ".iges" || extension == ".igs" || starts_as_iges(start)) throw cad("an IGES");
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    throw file.error("this looks like UTF-16 text; save it as UTF-8");
  }
  if (start.starts_with("\x1F\x8B") || start.starts_with("PK\3\4")) {
    throw file.error(fmt::format("this is a compressed file; unpack it, or {}", what_to_export));
  }
  if (start.starts_with("version https://git-lfs")) throw file.error("this is a Git LFS pointer; run 'git lfs pull'");
}

RawMesh read_by_extension(const MeshFile& file) {
  const std::string extension = extension_of(file.path);
  refuse_other_content(file, extension);
  if (extension == ".stl") return read_stl(file);
  if (extension == ".obj") return read_obj(file);
  if (extension == ".ply") return read_ply(file);
  if (is_gltf(file.path)) return read_gltf(file);
  if (extension.empty())
    throw file.error("its name does not give its format; end it in .stl, .obj, .ply, .gltf or .glb");
  throw file.error(fmt::format("{} files are not read; {}", quote(extension), what_to_export));
}

}  // namespace

bool is_gltf(const std::filesystem::path& path) {
  return extension_of(path) == ".gltf" || extension_of(path) == ".glb";
}

RawMesh read_mesh(const std::filesystem::path& path, const std::stop_token& stop) {
  const MeshFile file = open_mesh_file(path, stop);
  file.check_not_cancelled();
  RawMesh mesh = read_by_extension(file);
  if (mesh.triangles.empty()) throw file.error("it has no triangles; export the model's surfaces, not points or lines");
  file.check_memory_for(std::ssize(mesh.triangles));
  return mesh;
}

}  // namespace warpscope::rays
