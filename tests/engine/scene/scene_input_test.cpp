// A scene is opened after its input has changed, or on a machine that cannot run its panes.

#include "engine/scene/scene_input.hpp"

#include <nlohmann/json.hpp>

#include "engine/scene/scene_file.hpp"
#include "support/fixtures.hpp"
#include "support/sessions.hpp"
#include "ui/files/documents.hpp"
#include "user_code/contract/saved_kernel.hpp"
#include "workloads/life/runs/cells.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SceneInputs : public ::testing::Test {
 protected:
  // Returns the scene's notice.
  std::string open(Session& session) const {
    Scene scene = ui::open_document(folder / "s.json", all_workloads()).scene.value_or(Scene{});
    const auto problem = prepare_scene(scene);
    session.load_scene(problem, scene);
    finish(session);
    return scene.notice;
  }

  static void advance(Session& session, std::int64_t steps) {
    session.step(steps);
    finish(session);
  }

  void save_edited_glider(const Values& more, std::int64_t steps_before_edit) {
    Values values = more;
    values.set("pattern", folder.add("p.rle", "#CXRLE Pos=7,-9 Gen=100\nx = 3, y = 3\nbo$2bo$3o!"));
    first.load(life.prepare(values, {}));
    advance(first, steps_before_edit);
    first.edit([](warpscope::Run& run, Context& on) { life::draw_line(run, {3, 3}, {9, 3}, 1, on); });
    advance(first, 3);
    write_scene(first.scene(), folder / "s.json");
  }

  [[nodiscard]] std::string board_of(Session& session) const {
    session.save(folder / "board.rle");
    return read_file(folder / "board.rle");
  }

  [[nodiscard]] static std::vector<std::string> names_of(const Scene& scene) {
    std::vector<std::string> names(scene.panes.size());
    std::ranges::transform(scene.panes, names.begin(), [](const Candidate& pane) { return pane.implementation->name; });
    return names;
  }

  const Workload& life = *all_workloads().front();
  const Folder folder;
  Context context{gpu::Probe{.problem = "this test leaves it off"}};
  Session first{life, context};
  Session second{life, context};
};

TEST_F(SceneInputs, ASavedBoardKeepsItsPlaceAndGenerationWhateverBecomesOfItsPattern) {
  for (const Values& board : {Values{}, Values{{"size", Size{70, 50}}}, Values{{"edge", "dead"}}}) {
    for (const std::int64_t steps_before_edit : {0, 5}) {
      SCOPED_TRACE(to_text(board) + " edited after " + std::to_string(steps_before_edit));
      save_edited_glider(board, steps_before_edit);
      const std::string saved = board_of(first);
      static_cast<void>(folder.add("p.rle", "#CXRLE Pos=7,-9 Gen=100\r\nx = 3, y = 3\r\nbo$\r\n2bo$3o!"));
      EXPECT_EQ(open(second), "");
      EXPECT_EQ(board_of(second), saved);

      for (const char* text : {"#CXRLE Pos=0,0 Gen=900\nx = 5, y = 1\n5o!", "x = 99, y = 1\n99o!", "no pattern", ""}) {
        static_cast<void>(folder.add("p.rle", text));
        if (*text == 0) std::filesystem::remove(folder / "p.rle");
        EXPECT_THAT(open(second), HasSubstr("p.rle has changed or gone")) << text;
        EXPECT_EQ(board_of(second), saved) << text;
      }
      write_scene(second.scene(), folder / "s.json");
      EXPECT_EQ(open(second), "");
      EXPECT_EQ(board_of(second), saved);
    }
  }
}

TEST_F(SceneInputs, ABoardThatTheFirstReleaseSavedOpensWithoutItsPattern) {
  save_edited_glider({{"size", Size{70, 50}}}, 5);
  Json document = Json::parse(read_file(folder / "s.json"));
  for (const char* newer : {"input_digest", "stand_in"}) ASSERT_EQ(document.erase(newer), 1);
  static_cast<void>(folder.add("s.json", document.dump()));
  std::filesystem::remove(folder / "p.rle");
  EXPECT_THAT(open(second), HasSubstr("changed or gone"));
  EXPECT_EQ(board_of(second), board_of(first));
}

TEST_F(SceneInputs, ASceneWithNoBoardNeedsItsPattern) {
  first.load(life.prepare({{"pattern", folder.add("p.rle", "x = 3, y = 1\n3o!")}}, {}));
  write_scene(first.scene(), folder / "s.json");
  std::filesystem::remove(folder / "p.rle");
  EXPECT_THAT([&] { open(second); }, refuses_with("p.rle"));
}

TEST_F(SceneInputs, LevelsAreNeverGivenToOtherGenes) {
  const Workload& genes = *all_workloads().at(3);
  Session session(genes, context);
  session.load(genes.prepare({{"network", folder.add("n.topo", "Source Target Type\nA B 2\nB C 1\n")}}, {}));
  advance(session, 2);
  session.edit([](warpscope::Run& /*run*/, Context& /*context*/) {});
  write_scene(session.scene(), folder / "s.json");
  static_cast<void>(folder.add("n.topo", "Source\tTarget\tType\r\nA\tB\t2\r\nB\tC\t1\r\n"));
  EXPECT_EQ(open(session), "");
  for (const char* edges : {"B C 1\nA B 2\n", "A B 1\nB C 1\n", "A B 2\nB D 1\n"}) {
    static_cast<void>(folder.add("n.topo", std::string("Source Target Type\n") + edges));
    EXPECT_THAT([&] { open(session); }, refuses_with("n.topo has changed since the scene was saved")) << edges;
  }
}

TEST_F(SceneInputs, MovesAreNeverMadeOnOtherSamples) {
  const Workload& nearest = *all_workloads().at(4);
  Session session(nearest, context);
  session.load(nearest.prepare({{"samples", folder.add("k.csv", "x,y\n0,0\n1,0\n0,2\n")}, {"grid", Size{8, 8}}}, {}));
  write_scene(session.scene(), folder / "s.json");
  static_cast<void>(folder.add("k.csv", "x,y\n0,2\n0,0\n1,0\n"));
  EXPECT_EQ(open(session), "");

  session.change({{"move", "1=0.5:0.5"}});
  EXPECT_TRUE(session.unsaved());
  write_scene(session.scene(), folder / "s.json");
  EXPECT_EQ(open(session), "");
  EXPECT_FALSE(session.unsaved());
  static_cast<void>(folder.add("k.csv", "x,y\n0,0\n1,0\n0,2\n"));
  EXPECT_THAT([&] { open(session); }, refuses_with("k.csv has changed"));
}

TEST_F(SceneInputs, PanesThatCannotRunHereAreSavedAgain) {
  const Values small{{"size", Size{20, 20}}};
  const Candidate kernel{&user_code::saved_kernel(), {{"name", "mine.cu"}, {"source", "// mine"}}};
  const Candidate global{&life.implementation("global"), {{"block", Size{8, 8}}}};
  first.load_scene(life.prepare(small, {}), {.panes = {global, kernel}});
  ASSERT_EQ(first.snapshot().panes.size(), 3);
  first.change({{"soup", 0.1}});
  const Scene again = first.scene();
  ASSERT_THAT(names_of(again), ElementsAre("global", "own"));
  EXPECT_EQ(again.panes[0].knobs, global.knobs);
  EXPECT_EQ(again.panes[1].knobs, kernel.knobs);

  first.set_pane_count(4);
  EXPECT_THAT(names_of(first.scene()), ElementsAre("reference", "own", "thrust-cpu", "cpu"));
  first.load_scene(life.prepare(small, {}), {.panes = {{&life.implementation("cpu")}}});
  EXPECT_THAT(names_of(first.scene()), ElementsAre("cpu"));
}

}  // namespace
}  // namespace warpscope::test
