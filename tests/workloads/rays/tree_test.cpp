#include <embree4/rtcore.h>

#include <random>

#include "support/fixtures.hpp"
#include "workloads/rays/mesh/shapes.hpp"
#include "workloads/rays/scene.hpp"

namespace warpscope::test {
namespace {

using namespace rays;

Scene scene_of(const char* name) {
  const Shape& shape = *find_shape(name);
  return build_scene(clean_mesh(make_shape(shape, shape.usual), name));
}

// Intel's ray tracer, on the same faces.
class Embree {
 public:
  explicit Embree(const Scene& scene) {
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<Vec3f*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                 sizeof(Vec3f), scene.mesh.vertices.size()));
    auto* triangles = static_cast<Triangle*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(Triangle), scene.mesh.triangles.size()));
    std::ranges::transform(scene.mesh.vertices, vertices,
                           [](const glm::dvec3& vertex) { return to_vec(vertex).as<float>(); });
    std::ranges::copy(scene.mesh.triangles, triangles);
    rtcCommitGeometry(geometry);
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_.get());
  }

  [[nodiscard]] Hit cast(Vec3f from, Vec3f along) const {
    RTCRayHit query{.ray = {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, INFINITY, ~0U},
                    .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(scene_.get(), &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? Hit{}
                                                       : Hit{static_cast<int>(query.hit.primID), query.ray.tfar};
  }

 private:
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_{rtcNewDevice(nullptr), rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
};

TEST(RaysTree, FindsEmbreesHits) {
  constexpr int count = 20000;
  std::mt19937 random(5);
  std::normal_distribution<float> normal;
  const auto draw = [&] { return Vec3f{normal(random), normal(random), normal(random)}; };
  for (const char* name : {"aircraft", "duct", "sphere", "plate"}) {
    const Scene scene = scene_of(name);
    const Embree embree(scene);
    const float diagonal = scene.view().diagonal;
    int hits = 0;
    int on_an_edge = 0;
    for (int i = 0; i < count; ++i) {
      const Vec3f from = draw() * (0.3F * diagonal);
      const Vec3f along = unit(draw() * (0.1F * diagonal) - from);
      const Hit ours = nearest_hit(scene.view(), probe_along(from, along));
      const Hit theirs = embree.cast(from, along);
      ASSERT_EQ(ours.face < 0, theirs.face < 0) << name << ' ' << i;
      if (ours.face < 0) continue;
      ASSERT_NEAR(ours.distance, theirs.distance, 1e-4 * diagonal) << name << ' ' << i;
      ++hits;
      on_an_edge += ours.face != theirs.face ? 1 : 0;
    }
    EXPECT_GT(hits, count / 5) << name;
    EXPECT_LE(on_an_edge, 5) << name;
  }
}

TEST(RaysTree, NoRaySlipsThroughAVertexOrAnEdge) {
  const Scene scene = scene_of("sphere");
  for (const Face& face : scene.faces) {
    for (const Vec3f aim : {face.corners[0], face.corners[1] + face.corners[2]}) {
      ASSERT_GE(nearest_hit(scene.view(), probe_along({}, unit(aim))).face, 0);
    }
  }
}

// Faces that halve in size draw a split by area towards a list.
TEST(RaysTree, StaysWithinTheWalksStack) {
  Mesh mesh{.min = glm::dvec3(0), .max = glm::dvec3(1)};
  for (std::uint32_t i = 0; i < 3000; ++i) {
    const double size = std::pow(0.97, i);
    mesh.vertices.insert(mesh.vertices.end(), {{size, 0, 0}, {size, size, 0}, {size, 0, size}});
    mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  const Scene scene = build_scene(mesh);
  EXPECT_LE(scene.depth, deepest_tree);
  EXPECT_NEAR(nearest_hit(scene.view(), probe_along({2, 0.1F, 0.1F}, {-1, 0, 0})).distance, 1, 1e-6);
}

}  // namespace
}  // namespace warpscope::test
