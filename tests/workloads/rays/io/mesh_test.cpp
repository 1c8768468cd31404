#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numbers>
#include <random>
#include <sstream>

#include "support/fixtures.hpp"
#include "support/vectors.hpp"
#include "workloads/rays/io/import.hpp"

namespace warpscope::test {
namespace {

using namespace rays;

std::filesystem::path sample(const std::string& name) { return source_folder() / "tests/workloads/rays/meshes" / name; }

Mesh load(const std::filesystem::path& path) { return clean_mesh(read_mesh(path), path.string()); }

Mesh load(const std::string& name, const std::string& bytes) { return load(Folder().add(name, bytes)); }

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, ::testing::HasSubstr(from));
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers, bool big_endian = false) {
  std::string bytes;
  for (const Number number : numbers) {
    auto part = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    if (big_endian) std::ranges::reverse(part);
    bytes.append(part.begin(), part.end());
  }
  return bytes;
}

void expect_refusal(const std::string& name, const std::string& bytes, const std::string& cause) {
  EXPECT_THAT([&] { load(name, bytes); }, ::testing::AllOf(refuses_with(name), refuses_with(cause)));
}

TEST(RaysMeshFile, EverySampleGivesItsRow) {
  std::istringstream table(replaced(read_file(sample("expected.tsv")), ",", " "));
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    SCOPED_TRACE(line);
    std::istringstream row(line);
    std::string name;
    std::string units;
    std::string result;
    row >> name >> units >> result;
    if (result == "refuse") {
      EXPECT_THAT([&] { load(sample(name)); }, refuses_with("cut short"));
      continue;
    }
    Mesh expected;
    std::size_t triangles = 0;
    row >> triangles >> expected.dropped >> expected.area >> expected.min.x >> expected.min.y >> expected.min.z >>
        expected.max.x >> expected.max.y >> expected.max.z;
    RawMesh raw = read_mesh(sample(name));
    for (glm::dvec3& vertex : raw.vertices) vertex *= units == "mm" ? 1e-3 : 1;
    const Mesh mesh = clean_mesh(raw, name);
    EXPECT_EQ(mesh.triangles.size(), triangles);
    EXPECT_EQ(mesh.dropped, expected.dropped);
    EXPECT_NEAR(mesh.area, expected.area, 1e-6);
    expect_near(mesh.min, expected.min);
    expect_near(mesh.max, expected.max);
    EXPECT_EQ(mesh.vertices.size(), 7U);
    EXPECT_EQ(mesh.open_edges, 6);
    EXPECT_EQ(mesh.wedges.size(), 9U);
  }
  EXPECT_EQ(rows, 10);
}

TEST(RaysMeshFile, TextLoadsHoweverItWasSaved) {
  for (const auto& [name, copy] :
       {std::pair{"ascii.stl", "A.STL"}, {"ascii.ply", "a b.Ply"}, {"quads_negative_crlf.obj", "a.stl.OBJ"}}) {
    std::string text = read_file(sample(name));
    std::erase(text, '\r');
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n\t"),
          replaced(text, " ", "\t "), "\n" + text + "\n\n"}) {
      EXPECT_NEAR(load(copy, variant).area, 0.12, 1e-6) << variant;
    }
  }
}

TEST(RaysMeshFile, StlMayHaveSeveralSolidsAndNoNormals) {
  const std::string facet =
      "FACET NORMAL NAN NAN NAN OUTER LOOP VERTEX 0 0 Z VERTEX +1 0 Z VERTEX 0 1. Z ENDLOOP ENDFACET";
  const std::string solid = "SOLID vertex\n" + facet + "\nENDSOLID\n";
  EXPECT_DOUBLE_EQ(load("a.stl", replaced(solid, "Z", "0") + replaced(solid, "Z", ".5")).area, 1);
}

TEST(RaysMeshFile, ObjMayHaveConcavePolygonsAndLateVertices) {
  const Mesh mesh =
      load("a.obj", "f 1 2 3 \\\n 4 5 6 # an L\nv 2 0 0\nv 2 .5 0\nv 1 .5 0\nv 1 2e0 0\nv 0 2 0\nv 0 0 0\nl 1 2");
  EXPECT_NEAR(mesh.area, 2.5, 1e-6);
}

TEST(RaysMeshFile, PolygonsKeepTheirAreaAtAnyScale) {
  const std::string outline = "v 2E 0 0\nv 2E 1E 0\nv 1E 1E 0\nv 1E 2E 0\nv 0 2E 0\nv 0 0 0\nf 1 2 3 4 5 6\n";
  for (const int power : {-7, -4, 0, 6}) {
    const Mesh mesh = load("a.obj", replaced(outline, "E", "e" + std::to_string(power)));
    EXPECT_NEAR(mesh.area / std::pow(100, power), 3, 1e-5) << power;
  }
}

TEST(RaysMeshFile, BinaryPlyMayBeBigEndianWithOtherElements) {
  const Mesh mesh =
      load("a.ply",
           "ply\r\nformat binary_big_endian 1.0\r\nelement face 1\r\nproperty list short int vertex_index\r\n"
           "element camera 1\r\nproperty list uchar float view\r\nelement vertex 3\r\nproperty double x\r\n"
           "property double y\r\nproperty double z\r\nend_header\r\n" +
               bytes_of<std::int16_t>({3}, true) + bytes_of({0, 1, 2}, true) + "\1abcd" +
               bytes_of<double>({0, 0, 0, 2, 0, 0, 0, -3, 0}, true));
  EXPECT_DOUBLE_EQ(mesh.area, 3);
  EXPECT_DOUBLE_EQ(mesh.min.y, -3);
}

TEST(RaysMeshFile, BinaryPlyMayStartWithAnyByte) {
  std::string bytes = read_file(sample("binary.ply"));
  const std::size_t body = bytes.find("end_header\n") + 11;
  for (const char* start : {"\n\n", "\r\n", "\n\r", " \t"}) {
    bytes.replace(body, 2, start);
    EXPECT_NEAR(load("a.ply", bytes).area, 0.12, 1e-4);
  }
}

TEST(RaysMeshFile, NoCutFileLoads) {
  for (const std::string name : {"ascii.stl", "binary_solid_header.stl", "ascii.ply", "binary.ply"}) {
    const std::string bytes = read_file(sample(name));
    const std::size_t end =
        name == "ascii.stl" ? bytes.find("endsolid") + 8 : bytes.size() - (name == "ascii.ply" ? 1 : 0);
    for (std::size_t size = 0; size < end; size += size + 60 < end ? 7 : 1) {
      EXPECT_THROW(load(name, bytes.substr(0, size)), BadInput) << name << " cut to " << size;
    }
  }
}

TEST(RaysMeshFile, BrokenFilesAreRefusedWithTheirCause) {
  const std::string stl = read_file(sample("ascii.stl"));
  const std::string binary_stl = read_file(sample("flipped.stl"));
  const std::string ply = read_file(sample("ascii.ply"));
  const std::string binary_ply = read_file(sample("binary.ply"));
  const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  const std::string infinity = bytes_of({std::numeric_limits<float>::infinity()});

  expect_refusal("a.stl", "", "empty");
  expect_refusal("a.stl", stl.substr(0, stl.find("endsolid")), "ends before 'endsolid'");
  expect_refusal("a.stl", replaced(stl, "2.500000e-01", "nan"), ":5: the coordinate 'nan' is not a finite number");
  expect_refusal("a.stl", replaced(stl, ".", ","), "decimal points");
  expect_refusal("a.stl", replaced(stl, "endloop", "vertex 0 0 0"), "three vertices");
  expect_refusal("a.stl", "solid a\nendsolid a\n", "no triangles");
  expect_refusal("a.stl", "<html>", "expected 'solid'");
  expect_refusal("a.stl", binary_stl + "x", "too long");
  expect_refusal("a.stl", std::string(binary_stl).replace(96, 4, infinity), "not a finite number");
  expect_refusal("a.obj", points, "no triangles");
  expect_refusal("a.obj", points + "f 1 2 4\n", ":4: a face names vertex 4");
  expect_refusal("a.obj", points + "f 1 2 -4\n", "does not exist");
  expect_refusal("a.obj", points + "f 0 1 2\n", "does not exist");
  expect_refusal("a.obj", points + "f 1 2", "cut short");
  expect_refusal("a.obj", points + "f 1 2 2\n", "no triangle has any area");
  expect_refusal("a.obj", "v 1e39 0 0\n", "not a finite number");
  expect_refusal("a.obj", "\xFF\xFEv", "UTF-16");
  expect_refusal("a.ply", replaced(ply, "4 0 5 6 1", "4 0 5 7 1"), "names vertex 7");
  expect_refusal("a.ply", replaced(ply, "0.18", "inf"), "not a finite number");
  expect_refusal("a.ply", replaced(ply, "vertex 7", "vertex 1000000"), "cut short");
  expect_refusal("a.ply", replaced(ply, "face 3", "face 2"), "more lines");
  expect_refusal("a.ply", replaced(ply, "property uchar red\n", ""), "more values");
  expect_refusal("a.ply", binary_ply.substr(0, binary_ply.size() - 1), "cut short");
  expect_refusal("a.ply", stl, "does not start with 'ply'");
}

TEST(RaysMeshFile, OtherFormatsAreRefusedByName) {
  expect_refusal("a.STEP", "x", "a STEP file");
  expect_refusal("a.stl", "ISO-10303-21;\nHEADER;\n", "a STEP file");
  expect_refusal("a.igs", "x", "an IGES file");
  expect_refusal("a.obj", std::string(72, ' ') + "S      1\n", "export the model as STL, OBJ, PLY or glTF");
  expect_refusal("a.fbx", "x", "'.fbx' files are not read");
  expect_refusal("a.stl.gz", "\x1F\x8B", "unpack it");
  const Folder folder;
  EXPECT_THAT([&] { read_mesh(folder.path()); }, refuses_with("a folder"));
  EXPECT_THAT([&] { read_mesh(folder / "none.stl"); }, refuses_with("No such file"));
}

TEST(RaysMeshFile, DeclaredCountsOverTheLimitAreRefusedUnread) {
  const std::string ply = read_file(sample("ascii.ply"));
  expect_refusal("a.ply", replaced(ply, "vertex 7", "vertex 100000000"), "30,000,000 vertices");
  expect_refusal("a.ply", replaced(ply, "face 3", "face 10000001"), "10,000,000 triangles");
  const Folder folder;
  const std::string sparse = folder.add("a.stl", std::string(80, ' ') + bytes_of({10'000'001}));
  std::filesystem::resize_file(sparse, 84 + 50 * 10'000'001);
  EXPECT_THAT([&] { read_mesh(sparse); }, refuses_with("10,000,000 triangles"));
}

// One triangle, shown twice under a parent that doubles its size.
const std::string gltf_scene = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
  "nodes":[{"scale":[2,2,2],"children":[1,2]},{"mesh":0},{"mesh":0,"translation":[0,0,3]}],
  "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
  "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
               {"bufferView":1,"componentType":5125,"count":3,"type":"SCALAR"}],
  "bufferViews":[{"buffer":0,"byteLength":36},{"buffer":0,"byteOffset":36,"byteLength":12}],
  "buffers":[{"uri":"data.bin","byteLength":48}]})";

std::string scene_buffer(int last_index = 2) {
  return bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) + bytes_of({0, 1, last_index});
}

std::string glb(std::string json, const std::string& buffer = scene_buffer()) {
  json = replaced(json, R"("uri":"data.bin",)", "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  return "glTF" + bytes_of({2, static_cast<int>(28 + json.size() + buffer.size()), static_cast<int>(json.size())}) +
         "JSON" + json + bytes_of({static_cast<int>(buffer.size()), 0x4E4942}) + buffer;
}

TEST(RaysMeshFile, GltfAppliesTransformsAndInstances) {
  const Folder folder;
  std::ignore = folder.add("data.bin", scene_buffer());
  for (const std::string& path :
       {folder.add("a.gltf", gltf_scene), folder.add("b.GLTF", "\xEF\xBB\xBF" + replaced(gltf_scene, "\n", "\r\n")),
        folder.add("c.glb", glb(gltf_scene))}) {
    const Mesh mesh = load(path);
    EXPECT_EQ(mesh.triangles.size(), 2U) << path;
    EXPECT_DOUBLE_EQ(mesh.area, 4);
    expect_near(mesh.max, {2, 2, 6});
  }
}

TEST(RaysMeshFile, GltfBufferNamesArePercentEncoded) {
  const Folder folder;
  std::ignore = folder.add("my data 100%.bin", scene_buffer());
  EXPECT_DOUBLE_EQ(load(folder.add("a.gltf", replaced(gltf_scene, "data.bin", "my%20data%20100%25.bin"))).area, 4);
}

TEST(RaysMeshFile, MapCoordinatesKeepTheirDigits) {
  const std::string points = "5712345.7 0 0\nV5712345.8 0 0\nV5712345.7 1 0\n";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.obj", "v " + replaced(points, "V", "v ") + "f 1 2 3"},
           {"a.stl", "solid\nfacet\nvertex " + replaced(points, "V", "vertex ") + "endfacet\nendsolid"},
           {"a.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
            "element face 1\nproperty list uchar int vertex_indices\nend_header\n" +
                replaced(points, "V", "") + "3 0 1 2\n"}})
    EXPECT_NEAR(load(name, text).size().x, 0.1, 1e-8) << name;

  const std::string placed =
      replaced(replaced(gltf_scene, R"({"mesh":0},)", R"({"mesh":0,"translation":[0,0,5712345.7]},)"), "[0,0,3]",
               R"([0,0,5712345.8],"rotation":[0,0,1,0])");
  expect_near(load("a.glb", glb(placed)).size(), {4, 4, 0.2}, 1e-8);
}

TEST(RaysMeshFile, NormalsStayWithTheirVertices) {
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "property float nx\nproperty float ny\nproperty float nz\nelement face 1\nproperty list uchar int "
      "vertex_indices\n"
      "end_header\n0 0 0 0 0 0\n2 0 0 3 0 4\n0 2 0 nan 0 1\n3 2 1 0\n";
  for (const Mesh& mesh :
       {load("a.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nvn x\nvn 3 0 4\nf 3//1 2/1/-1 1//9"), load("a.ply", ply)}) {
    ASSERT_EQ(mesh.normals.size(), 1);
    expect_near(mesh.vertices.at(mesh.normals[0].vertex), {1, -1, 0});
    expect_near(mesh.normals[0].direction, {0.6, 0, 0.8});
  }
}

TEST(RaysMeshFile, AnyStarShapedPolygonKeepsItsArea) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const int corners = std::uniform_int_distribution(4, 40)(random);
    const double step = 2 * std::numbers::pi / corners;
    std::vector<double> radii(corners);
    for (double& radius : radii) radius = std::uniform_real_distribution(0.2, 1.0)(random);
    std::string vertices;
    std::string face = "f";
    double area = 0;
    for (int at = 0; at < corners; ++at) {
      vertices += fmt::format("v 1 {} {}\n", radii[at] * std::cos(at * step), radii[at] * std::sin(at * step));
      face += fmt::format(" {}", trial % 2 == 0 ? at + 1 : corners - at);
      area += radii[at] * radii[(at + 1) % corners] * std::sin(step) / 2;
    }
    EXPECT_NEAR(load("a.obj", vertices + face).area, area, 1e-9) << trial;
  }
}

TEST(RaysMeshFile, BrokenGltfIsRefusedWithItsCause) {
  const std::string whole = glb(gltf_scene);
  expect_refusal("a.gltf", gltf_scene, "data.bin");
  expect_refusal("a.gltf", gltf_scene.substr(0, 100), "cut short");
  expect_refusal("a.gltf", "{}", "not valid glTF");
  expect_refusal("a.glb", whole.substr(0, whole.size() - 1), "cut short");
  expect_refusal("a.glb", glb(gltf_scene, scene_buffer(3)), "has no faces");
  const std::string two_faces = replaced(
      replaced(replaced(gltf_scene, R"(3,"type":"SCALAR")", R"(6,"type":"SCALAR")"), ":12}", ":24}"), ":48}", ":60}");
  expect_refusal("a.glb", glb(two_faces, scene_buffer() + bytes_of({0, 1, 3})), "a vertex that does not exist");
  expect_refusal("a.glb", glb(replaced(gltf_scene, "[1,2]", "[1,0]")), "tree");
  expect_refusal("a.glb", glb(replaced(gltf_scene, R"("count":3)", R"("count":300)")), "cannot be read");
  expect_refusal("a.glb", glb(replaced(gltf_scene, R"("count":3)", R"("count":18000000)")), "10,000,000 triangles");
  expect_refusal("a.glb", glb(replaced(gltf_scene, R"("indices":1)", R"("mode":0)")), "no triangles");
  expect_refusal("a.glb",
                 glb(replaced(gltf_scene, R"("scene":0)", R"("extensionsRequired":["KHR_draco_mesh_compression"])")),
                 "draco");
}

TEST(RaysMeshFile, StopsWhenAsked) {
  const std::stop_source source;
  source.request_stop();
  EXPECT_THAT([&] { read_mesh(sample("flipped.stl"), source.get_token()); }, refuses_with("cancelled"));
}

TEST(RaysMeshFile, TheAustinDuctIsClosed) {
  const std::filesystem::path path = source_folder() / "../shared/rays/austin/cobra_duct.obj";
  NEEDS_DATA(path);
  const Mesh mesh = load(path);
  EXPECT_EQ(mesh.triangles.size(), 78'012U);
  EXPECT_EQ(mesh.open_edges, 0);
  expect_near(mesh.size(), {0.4, 0.13, 0.32});
}

}  // namespace
}  // namespace warpscope::test
