#include "workloads/rays/user_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/host.hpp"
#include "core/random.hpp"
#include "user_code/live/user_implementation.hpp"
#include "workloads/rays/model/embedded.hpp"
#include "workloads/rays/runs/summing_run.hpp"

namespace warpscope::rays {
namespace {

constexpr std::int64_t most_user_rays =
    1 << 20;  // in one direction; the limit is low because the CPU walks the tree for them

void plain_bounce(const Vec3f* origin, const Vec3f* direction, const Vec3f* corners, Vec3f* hit, Vec3f* reflected,
                  int rays) {
  for (std::int64_t i = 0; i < rays; ++i) {
    const auto corner = [&](int which) { return corners[3 * i + which].as<double>(); };
    const Vec3d from = origin[i].as<double>();
    const Vec3d along = direction[i].as<double>();
    const Vec3d normal = unit(cross(corner(1) - corner(0), corner(2) - corner(0)));
    hit[i] = (from + along * (dot(normal, corner(0) - from) / dot(normal, along))).as<float>();
    reflected[i] = mirror(along, normal).as<float>();
  }
}

// The five arrays that the user's kernel takes.
struct KernelBundle {
  explicit KernelBundle(std::int64_t rays)
      : origin(rays), direction(rays), corners(3 * rays), hit(rays), reflected(rays) {}

  [[nodiscard]] user_code::Call call() {
    const auto array = [](const char* name, auto& vectors) {
      user_code::Array result =
          user_code::array_at(name, &vectors.front().x, {.width = std::ssize(vectors), .parts = 3});
      result.tolerance = 1e-4;
      return result;
    };
    return {{array("origin", std::as_const(origin)), array("direction", std::as_const(direction)),
             array("corners", std::as_const(corners)), array("hit", hit), array("reflected", reflected)},
            user_code::words_of(static_cast<int>(origin.size()))};
  }

  std::vector<Vec3f> origin;
  std::vector<Vec3f> direction;
  std::vector<Vec3f> corners;
  std::vector<Vec3f> hit;
  std::vector<Vec3f> reflected;
};

// A test case of random rays and triangles. No triangle is a sliver and no ray grazes its triangle, so results in float
// are good to a few millionths. `side` is 1 for rays that meet the front of their triangles, and -1 for the back.
user_code::Case bundle_case(std::int64_t rays, const user_code::Variation& variation = {}, float side = 1) {
  const auto bundle = std::make_shared<KernelBundle>(rays);
  for (std::int64_t i = 0; i < rays; ++i) {
    const auto drawn = [i](int stream) {
      return Vec3f{RandomStream(stream).uniform_float(3 * i), RandomStream(stream).uniform_float(3 * i + 1),
                   RandomStream(stream).uniform_float(3 * i + 2)} -
             Vec3f{0.5F, 0.5F, 0.5F};
    };
    const Vec3f centre = drawn(0) * 4.0F;
    const Vec3f normal = unit(drawn(1));
    const Vec3f u = any_across(normal);
    const Vec3f v = cross(normal, u);
    bundle->corners[3 * i] = centre - u - v;
    bundle->corners[3 * i + 1] = centre + u * (1.5F + drawn(2).x);
    bundle->corners[3 * i + 2] = centre + v * (1.5F + drawn(2).y);
    bundle->direction[i] = unit(drawn(3) * 0.9F - normal * side);
    bundle->origin[i] = centre - bundle->direction[i] * (2 + drawn(2).z);
  }
  user_code::Case result{fmt::format("{} ray{}{}", rays, rays == 1 ? "" : "s", side > 0 ? "" : ", from behind"),
                         {rays, 1},
                         bundle->call(),
                         variation};
  result.call.arrays.front().owner = bundle;
  return result;
}

std::vector<user_code::Case> bundle_cases() {
  const user_code::Variation behind{"back-faces", "rays meet the backs of their triangles",
                                    "Both sides of a triangle reflect."};
  std::vector<user_code::Case> cases;
  for (const std::int64_t rays : user_code::awkward_counts()) cases.push_back(bundle_case(rays));
  cases.push_back(bundle_case(1024, behind, -1));
  return cases;
}

// A wavefront on the host, in which the user's kernel computes every bounce. The host walks the tree to find each ray's
// face. The hit point and reflected direction that the kernel returns then define a plane, and the fields and the phase
// are computed from that plane, so the kernel's mistakes show in the result.
class UserBounceRun final : public user_code::UserRun<SummingRun> {
 public:
  using UserRun::UserRun;

  // A step's first launch has an element for each ray that hits the target. The corners are three to a ray.
  [[nodiscard]] std::vector<KernelArray> arrays() const override {
    std::vector<KernelArray> all = kernel().arrays({});
    for (KernelArray& array : all) {
      if (array.name == "corners") continue;
      array.items = decomposition().items;
      array.listed_items = first_hits_;
    }
    return all;
  }

 private:
  // A ray that has hit the target, with the planes and faces that it has bounced off, for replay in the other waves.
  struct Flight {
    Ray<Complex> ray;
    std::vector<std::pair<Plane, int>> mirrors;
    int face = -1;  // the face that the ray meets next, or -1 once it has finished
  };

  [[nodiscard]] Decomposition decompose(Size grid) const override { return kernel().decomposition(grid); }

  template <class Body>
  static void for_all(std::size_t count, const Body& body) {
    parallel_ranges(static_cast<std::int64_t>(count), 256, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) body(i);
    });
  }

  static int next_face(const Ray<Complex>& ray, const TraceSetup& setup) {
    const int face = ray.bounces < setup.bounce_limit ? nearest_hit(setup.tree, ray.query()).face : -1;
    return face >= 0 && std::abs(dot(setup.tree.planes[face].normal, ray.direction)) > 1e-6 ? face : -1;
  }

  // Bounces every ray once, with one call of the user's kernel. Returns false if the kernel has been halted.
  bool bounce_all(const std::vector<Flight*>& flights, const TraceSetup& setup) {
    KernelBundle bundle(std::ssize(flights));
    for_all(flights.size(), [&](std::int64_t i) {
      bundle.origin[i] = flights[i]->ray.point.as<float>();
      bundle.direction[i] = flights[i]->ray.direction.as<float>();
      std::ranges::copy(setup.tree.faces[flights[i]->face].corners, &bundle.corners[3 * i]);
    });
    if (!kernel().call(bundle.call())) return false;
    for_all(flights.size(), [&](std::int64_t i) {
      Flight& flight = *flights[i];
      const Vec3d normal = unit(bundle.reflected[i].as<double>() - bundle.direction[i].as<double>());
      const Plane plane{normal, dot(normal, bundle.hit[i].as<double>())};
      const bool goes_on = std::isfinite(plane.offset) &&
                           bounce_off(plane, plane.normal.as<float>(), flight.face, flight.ray, setup, setup.waves[0]);
      if (goes_on && setup.wave_count > 1) flight.mirrors.emplace_back(plane, flight.face);
      flight.face = goes_on ? next_face(flight.ray, setup) : -1;
    });
    return true;
  }

  void list_first_hits(const std::vector<std::int64_t>& numbers, const Tile& tile) {
    const int columns = tile.setup.ray_grid.columns;
    first_hits_ = std::make_shared<std::vector<Point>>();
    for (const std::int64_t number : numbers)
      first_hits_->push_back({number % columns, tile.first_row + number / columns});
  }

  void trace(const Tile& tile) override {
    const TraceSetup& setup = tile.setup;
    const auto launched = [&](std::int64_t number) {
      const auto index = static_cast<int>(number);
      const int row = tile.first_row + index / setup.ray_grid.columns;
      return launch_ray<Complex>(setup, index % setup.ray_grid.columns, row);
    };
    std::vector<int> faces(tile.rays());
    for_all(faces.size(), [&](std::int64_t i) { faces[i] = next_face(launched(i), setup); });
    std::vector<std::int64_t> numbers;
    for (std::int64_t i = 0; i < tile.rays(); ++i) {
      if (faces[i] >= 0) numbers.push_back(i);
    }
    if (tile.first_row == 0 || first_hits_->empty()) list_first_hits(numbers, tile);
    std::vector<Flight> flights(numbers.size());
    std::vector<Flight*> live(numbers.size());
    for_all(live.size(),
            [&](std::int64_t i) { live[i] = &(flights[i] = {launched(numbers[i]), {}, faces[numbers[i]]}); });
    while (!live.empty() && bounce_all(live, setup))
      std::erase_if(live, [](const Flight* each) { return each->face < 0; });

    for (int wave = 0; wave < setup.wave_count; ++wave) {
      parallel_ranges(std::ssize(flights), 1 << 10, [&](std::int64_t begin, std::int64_t end) {
        Sums sums{};
        for (std::int64_t i = begin; i < end; ++i) {
          if (wave == 0) {
            sums = sums + Sums::of(flights[i].ray, setup.bounce_limit);
            continue;
          }
          Ray<Complex> ray = launched(numbers[i]);
          for (const auto& [plane, face] : flights[i].mirrors)
            bounce_off(plane, plane.normal.as<float>(), face, ray, setup, setup.waves[wave]);
          sums = sums + Sums::of(ray.returned);
        }
        sums.add_to(tile.sums[wave]);
      });
    }
  }

  std::shared_ptr<std::vector<Point>> first_hits_ = std::make_shared<std::vector<Point>>();
};

}  // namespace

user_code::Contract kernel_contract() {
  return {
      .workload = "rays",
      .files = embedded_files(),
      .kernel = "bounce_rays",
      .parameters =
          "const float3* origin, const float3* direction, const float3* corners, float3* hit, float3* reflected, "
          "int rays",
      .sizes = "int rays",
      .item = "ray",
      .timed_part = "that of the bounces alone: the CPU walks the tree and does the physics",
      .solve = [](const user_code::Words& words) { user_code::call_with(plain_bounce, words); },
      .cases = bundle_cases,
      .timed_case = [] { return bundle_case(1 << 21); },
      .fallback_settings = {{"target", "trihedral-square"}, {"freq", "16GHz"}, {"theta", "60"}, {"phi", "5:85:0.25"}},
      .simulated_settings = {{"target", "trihedral-square"}, {"freq", "3GHz"}, {"theta", "60"}, {"phi", "5:85:2"}},
      .refusal = [](const Problem& problem) -> std::string {
        return as_rays(problem).most_rays <= most_user_rays ? "" : "takes at most 1,048,576 rays a direction";
      },
      .memory_bytes = [](const Problem& problem) { return 84 * static_cast<double>(as_rays(problem).most_rays); },
      .start = user_code::start_run<UserBounceRun>};
}

}  // namespace warpscope::rays
