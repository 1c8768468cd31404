// Whatever is done to a board, on any edge and under any rule, a scene and undo bring it back.

#include <nlohmann/json.hpp>
#include <random>

#include "engine/scene/document.hpp"
#include "engine/scene/scene_file.hpp"
#include "support/fixtures.hpp"
#include "support/life_boards.hpp"
#include "workloads/life/editor.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

class LifeKeeping : public ::testing::Test {
 protected:
  static void finish(Session& working) {
    while (working.has_work()) working.work();
  }

  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(random() % end); }
  const char* one_of(std::initializer_list<const char*> words) { return words.begin()[below(std::ssize(words))]; }

  void start(int trial) {
    const std::array<Values, 4> starts{{{{"size", Size{70, 40}}},
                                        {{"size", Size{70, 40}}, {"edge", "grow"}},
                                        {{"pattern", "builtin:acorn"}},
                                        {{"pattern", "builtin:star-wars"}, {"size", Size{130, 90}}}}};
    session.load(life.prepare(starts.at(trial % starts.size()), {}), {{&life.implementation("cpu")}});
    if (trial % 5 == 4) life::open_clipboard(session, "x = 3, y = 3, rule = B36/S23\nb2o$2o$bo!");
    if (trial % 3 == 0 && session.snapshot().problem->fields[0].type == ElementType::bit())
      session.set_pane(0, {&life.implementation("sparse-cpu")});
  }

  std::string act() {
    const Region bounds = session.baseline().bounds(0);
    const auto somewhere = [&] { return Point{bounds.x + below(bounds.width), bounds.y + below(bounds.height)}; };
    const std::int64_t generation = session.baseline().step();
    std::string action = one_of({"draw", "draw", "rule", "edge", "run", "run", generation > 0 ? "reset" : "run",
                                 generation > 0 ? "back" : "run"});
    if (action == "draw") editor.draw(session, somewhere(), somewhere(), true);
    if (action == "run") session.step(1 + below(14));
    if (action == "reset") session.reset();
    if (action == "back") session.go_to(below(generation));
    if (action == "rule" || action == "edge") {
      const char* value = action == "edge"
                              ? one_of({"torus", "dead", "grow"})
                              : one_of({"B3/S23", "345/2/4", "/2/3", "B013/S2", "R2,C0,M1,S5..9,B6..8,NM"});
      session.change({{action, value}});
      action += std::string(" ") + value;
    }
    finish(session);
    return action + ", ";
  }

  // Returns the board as a saved RLE file, which includes its position, generation, rule and edges.
  std::string saved(Session& saving) {
    saving.save(folder / "board.rle");
    return read_file(folder / "board.rle");
  }

  std::string saved_by_way_of_a_scene() {
    const std::string path = folder / "scene.json";
    write_scene(session.scene(), path);
    const Scene scene = read_scene(read_document(path), path, all_workloads());
    Session other(life, context);
    other.load_scene(life.prepare(scene.settings, {}), scene);
    finish(other);
    return saved(other);
  }

  const Workload& life = life_workload();
  Context context{gpu::Probe{}};
  Session session{life, context};
  life::Editor editor;
  Folder folder;
  std::mt19937 random{11};
};

TEST_F(LifeKeeping, ASceneHoldsEveryMoment) {
  for (int trial = 0; trial < 40; ++trial) {
    start(trial);
    std::string story;
    for (int action = 0; action < 8; ++action) {
      story += act();
      ASSERT_EQ(saved_by_way_of_a_scene(), saved(session)) << "trial " << trial << ": " << story;
    }
  }
}

TEST_F(LifeKeeping, UndoAndRedoHoldEveryMoment) {
  for (int trial = 0; trial < 40; ++trial) {
    start(trial);
    std::string story;
    std::vector moments{saved(session)};
    for (int action = 0; action < 8; ++action) {
      story += act();
      moments.push_back(saved(session));
    }
    for (std::size_t index = moments.size() - 1; index-- > 0;) {
      session.undo();
      ASSERT_EQ(saved(session), moments[index]) << "trial " << trial << ": " << story << "undone to " << index;
    }
    for (std::size_t index = 1; index < moments.size(); ++index) {
      session.redo();
      ASSERT_EQ(saved(session), moments[index]) << "trial " << trial << ": " << story << "redone to " << index;
    }
  }
}

}  // namespace
}  // namespace warpscope::test
