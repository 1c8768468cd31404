#include "workloads/rays/io/assimp_reader.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <span>

#include "core/text.hpp"

namespace warpscope::rays {
namespace {

// A file system for Assimp that serves the validated bytes under an alias in the real file's folder, so that a glTF
// file's buffers are still found.
class ValidatedFiles : public Assimp::IOSystem {
 public:
  ValidatedFiles(const MeshFile& file, const ValidatedMesh& validated)
      : file_(file), validated_(validated), alias_(file.path.string() + "." + validated.extension) {}

  [[nodiscard]] const std::string& alias() const { return alias_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& side_files() const { return side_files_; }

  bool Exists(const char* name) const override { return name == alias_ || disk_.Exists(name); }
  [[nodiscard]] char getOsSeparator() const override { return disk_.getOsSeparator(); }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* mode) override {
    if (name != alias_) {
      std::error_code missing;
      if (!std::filesystem::is_regular_file(name, missing)) return nullptr;
      side_files_.emplace_back(name);
      return disk_.Open(name, mode);
    }
    if (!validated_.bytes) return disk_.Open(file_.path.c_str(), mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(validated_.bytes->data()),
                                      validated_.bytes->size());
  }

 private:
  const MeshFile& file_;
  const ValidatedMesh& validated_;
  std::string alias_;
  Assimp::DefaultIOSystem disk_;
  std::vector<std::filesystem::path> side_files_;
};

using Transform = aiMatrix4x4t<double>;

void add_instance(const MeshFile& file, const aiMesh& part, const Transform& transform, RawMesh& mesh) {
  file.check_not_cancelled();
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  const std::size_t before = mesh.triangles.size();
  for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    mesh.triangles.push_back({first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
  }
  if (mesh.triangles.size() == before) return;
  file.check_counts(std::ssize(mesh.triangles), std::ssize(mesh.vertices) + part.mNumVertices);
  if (mesh.vertices.empty()) mesh.vertices.reserve(part.mNumVertices);
  for (const aiVector3D& vertex : std::span(part.mVertices, part.mNumVertices)) {
    const aiVector3t<double> placed = transform * aiVector3t<double>(vertex.x, vertex.y, vertex.z);
    if (!std::isfinite(placed.x + placed.y + placed.z)) {
      throw file.error("a vertex is not a finite number; repair the model and export it again");
    }
    mesh.vertices.emplace_back(placed.x, placed.y, placed.z);
  }
}

}  // namespace

RawMesh read_with_assimp(const MeshFile& file, ValidatedMesh validated) {
  Assimp::Importer importer;
  auto* files = new ValidatedFiles(file, validated);  // the importer owns it
  importer.SetIOHandler(files);
  const aiScene* scene = importer.ReadFile(files->alias(), aiProcess_Triangulate);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    throw file.error(fmt::format("it cannot be read: {}; export it again", one_line(trim(importer.GetErrorString()))));
  }
  validated.bytes.reset();

  RawMesh mesh{.side_files = files->side_files()};
  mesh.triangles.reserve(validated.triangles);
  std::vector<std::pair<const aiNode*, Transform>> pending{{scene->mRootNode, Transform()}};
  while (!pending.empty()) {
    const aiNode& node = *pending.back().first;
    const Transform transform = pending.back().second * static_cast<Transform>(node.mTransformation);
    pending.pop_back();
    for (const unsigned part : std::span(node.mMeshes, node.mNumMeshes)) {
      add_instance(file, *scene->mMeshes[part], transform, mesh);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) pending.emplace_back(child, transform);
  }
  // Assimp drops a face with a bad index and reports no error, so only the count shows it.
  if (validated.count_is_exact && std::ssize(mesh.triangles) < validated.triangles) {
    throw file.error("a face names a vertex that does not exist; export the model again");
  }
  return mesh;
}

}  // namespace warpscope::rays
