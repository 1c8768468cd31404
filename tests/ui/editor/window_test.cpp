// The editor and the kernel's pane, in the real window.

#include <nlohmann/json.hpp>

#include "engine/race/race.hpp"
#include "engine/report/diagnosis.hpp"
#include "gpu/text_compiler.hpp"
#include "support/user_kernels.hpp"
#include "support/window_driver.hpp"
#include "ui/editor/editor_state.hpp"
#include "ui/files/scene_command.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

class Editing : public WindowDriver {
 protected:
  void open_life(const std::string& kernel = {}) {
    simulate_without_gpu();
    ui::Startup startup{0, workloads[0]->prepare({{"size", Size{301, 200}}, {"soup", 0.4}}, {})};
    startup.scene.panes = {{&workloads[0]->implementation(on_gpu() ? "global" : "cpu")}};
    startup.kernel = kernel;
    open(workloads, startup);
  }

  [[nodiscard]] ui::EditorState& editor() const { return *shell().tab().editor(); }
  [[nodiscard]] const std::string& text() const { return editor().document().source().text; }
  [[nodiscard]] bool shows_own() const {
    return snapshot().panes.back().candidate.implementation == &editor().implementation();
  }

  [[nodiscard]] bool built() {
    return eventually([&] { return editor().status().phase == user_code::Builder::Status::Phase::idle; });
  }

  // Saves the file as another editor would, and waits until the window has it.
  void save_elsewhere(const std::string& kernel) {
    static_cast<void>(folder.add("k.cu", kernel));
    ASSERT_TRUE(eventually([&] { return text() == kernel; }));
  }

  [[nodiscard]] bool runs_on_and_agrees() {
    if (!eventually([&] { return shows_own() && editor().channel().failure().empty(); })) return false;
    const std::int64_t from = pane(0).step;
    return eventually([&] { return pane(0).step > from + 5 && panes_agree(); });
  }

  const WorkloadList& workloads = all_workloads();
  const Folder folder;
};
ON_EVERY_DISPLAY_PATH(Editing);

TEST_P(Editing, ANewKernelIsEditedCompiledSavedAndReloaded) {
  open_life();
  click("side/Source");
  look("own-offer");
  click("New kernel");
  ASSERT_TRUE(built());
  EXPECT_EQ(text(), changed_example("life", "starter"));
  EXPECT_EQ(editor().status().obstacle, "");
  EXPECT_TRUE(runs_on_and_agrees());
  look("own-starter");

  click("code");
  xdotool({"keydown", "ctrl", "key", "Home"});
  xdotool({"keyup", "ctrl"});
  type("oops;");
  press("ctrl+b");
  press("Escape");
  ASSERT_TRUE(built());
  EXPECT_TRUE(text().starts_with("oops;\n// One generation"));
  EXPECT_TRUE(snapshot().running);
  EXPECT_TRUE(runs_on_and_agrees());
  look("own-error");
  click("line 1");
  xdotool({"type", "//"});
  EXPECT_TRUE(text().starts_with("//oops;"));

  press("ctrl+s");
  type(folder / "k.cu");
  EXPECT_EQ(read_file(folder / "k.cu"), text());
  ASSERT_TRUE(built());
  EXPECT_FALSE(editor().status().build->failed());

  click("code");
  xdotool({"type", "unsaved"});
  const std::string typed = text();
  save_elsewhere(changed_example("life", "tiled"));
  settle();
  EXPECT_EQ(text(), changed_example("life", "tiled"));
  EXPECT_THAT(notice(), HasSubstr("draft"));
  ASSERT_EQ(editor().document().drafts().size(), 1);
  EXPECT_EQ(read_file(editor().document().drafts().front()), typed);
}

TEST_P(Editing, AClickOnAFindingGoesToItsLine) {
  open_life(folder.add("k.cu", life_that_first("out[pitch << 36] = 1;")));
  ASSERT_TRUE(built());
  ASSERT_TRUE(
      eventually([&] { return shows_own() && pane(1).failure.find("line 10 writes outside") != std::string::npos; }));
  look("own-finding");
  click("line 10");
  xdotool({"type", "//"});
  EXPECT_EQ(text(), life_that_first("//out[pitch << 36] = 1;"));
}

TEST_P(Editing, DraftsGoOnAfterOneCouldNotBeWritten) {
  const std::string obstacle = folder.add("state", "a file, where a folder should be");
  setenv("XDG_STATE_HOME", obstacle.c_str(), 1);
  open_life();
  editor().edit("// one");
  ASSERT_TRUE(eventually([&] { return !editor().busy(); }));
  EXPECT_THAT(notice(), HasSubstr("cannot write it"));
  std::filesystem::remove(obstacle);
  editor().edit("// two");
  ASSERT_TRUE(eventually([&] { return !editor().busy(); }));
  const std::vector<std::filesystem::path> drafts = ui::KernelDocument(contract_called("life")).drafts();
  ASSERT_EQ(drafts.size(), 1);
  EXPECT_EQ(read_file(drafts.front()), "// two");
}

TEST_P(Editing, AFileOpensInItsWorkloadAndItsEditsOutliveTheWindow) {
  open_life();
  press("ctrl+o");
  type(folder.add("sort.cu", changed_example("stack", "starter")));
  EXPECT_EQ(workspace().workload().about().name, "stack");
  editor().edit("// half a thought");
  close();
  const std::vector<std::filesystem::path> drafts = ui::KernelDocument(contract_called("stack")).drafts();
  ASSERT_EQ(drafts.size(), 1);
  EXPECT_EQ(read_file(drafts.front()), "// half a thought");
  EXPECT_EQ(read_file(folder / "sort.cu"), changed_example("stack", "starter"));
}

TEST_P(Editing, EachKernelOfASceneGetsAnEditorAndIsSavedAgain) {
  const auto pane_with = [](const char* name) {
    return Json{{"impl", "own"}, {"knobs", {{"name", name}, {"source", life_that_first(std::string("// ") + name)}}}};
  };
  const Json panes{{{"impl", "cpu"}, {"knobs", Json::object()}}, pane_with("first"), pane_with("second")};
  open_life("builtin:starter");
  ASSERT_TRUE(built());
  press("ctrl+o");
  type(folder.add(
      "s.json",
      Json{{"format_version", 1}, {"workload", "life"}, {"settings", {{"size", "99x77"}}}, {"panes", panes}}.dump()));
  ASSERT_TRUE(eventually([&] { return snapshot().bounds.width == 99; }));
  EXPECT_THAT(workspace().added_implementations, ::testing::SizeIs(2));
  EXPECT_THAT(text(), HasSubstr("// first"));
  shell().tab().save_scene(folder / "s.json");
  settle();
  EXPECT_EQ(Json::parse(read_file(folder / "s.json")).at("panes"), panes);

  workspace().chosen_pane = 2;
  settle();
  EXPECT_THAT(text(), HasSubstr("// second"));
  click("Run");
  ASSERT_TRUE(eventually([&] { return built() && pane(2).failure.empty(); }));
  EXPECT_THAT(pane(1).failure, HasSubstr("from a scene"));
  shell().tab().save_scene(folder / "again.json");
  settle();
  EXPECT_EQ(Json::parse(read_file(folder / "again.json")).at("panes"), panes);
}

TEST_P(Editing, AScenesKernelIsShownButNotRunUntilAsked) {
  const std::string kernel = life_that_first("// mine");
  const Json pane{{"impl", "own"}, {"knobs", {{"name", folder / "victim.cu"}, {"source", kernel}}}};
  std::string scene = folder.add("s.json", Json{{"format_version", 1},
                                                {"workload", "life"},
                                                {"settings", {{"size", "99x77"}, {"soup", "0.4"}}},
                                                {"panes", {{{"impl", "cpu"}}, pane}}}
                                               .dump());
  open_life("builtin:starter");
  ASSERT_TRUE(built());
  for (int round = 0; round < 2; ++round) {
    press("ctrl+o");
    type(scene);
    ASSERT_TRUE(eventually([&] { return snapshot().bounds.width == 99; }));
    EXPECT_EQ(text(), kernel);
    EXPECT_TRUE(editor().untrusted());
    EXPECT_EQ(editor().status().build, nullptr);
    EXPECT_EQ(editor().document().file(), "");
    EXPECT_THAT(editor().channel().failure(), HasSubstr("from a scene"));
    EXPECT_TRUE(shows_own());
    look("own-scene");
    click("Run");
    ASSERT_TRUE(built());
    EXPECT_FALSE(editor().status().build->failed());
    EXPECT_TRUE(runs_on_and_agrees());
    scene = folder / "again.json";
    shell().tab().save_scene(scene);
    settle();
  }
}

TEST(KernelDocument, RefusesAScenesTextThatTheEditorCouldNotShowWhole) {
  ui::KernelDocument document(contract_called("life"));
  EXPECT_THAT([&] { document.adopt("k.cu", {"shown\0hidden", 12}); }, refuses_with("zero byte"));
  EXPECT_EQ(document.edition(), 0);
}

class UserPane : public Editing {};
INSTANTIATE_TEST_SUITE_P(, UserPane, ::testing::Values(render::DisplayPath::interop, render::DisplayPath::copy),
                         path_name);

TEST_P(UserPane, TheWindowSurvivesATrapAWildAddressAndASpin) {
  open_life(folder.add("k.cu", life_that_first("if (threadIdx.x + threadIdx.y + blockIdx.x + blockIdx.y == 0) "
                                               "printf(\"%d wide\\n\", width);")));
  ASSERT_TRUE(runs_on_and_agrees());
  EXPECT_THAT(editor().channel().printed(), HasSubstr("301 wide\n"));
  EXPECT_THAT(ui::as_command(shell().tab().scene()), HasSubstr("--kernel " + folder / "k.cu" + " --impl global "));
  ASSERT_TRUE(built());
  look("own-printf");

  for (const auto& [statement, words] :
       {std::pair{"__trap();", "trapped"}, std::pair{"out[pitch << 36] = 1;", "writes outside its arrays"},
        std::pair{spin_statement, "time limit"}}) {
    editor().time_limit = std::string_view(words) == "time limit" ? 1 : 10;
    save_elsewhere(life_that_first(statement));
    ASSERT_TRUE(eventually([&] { return editor().channel().failure().find(words) != std::string::npos; }))
        << editor().channel().failure();
    ASSERT_TRUE(built());
    EXPECT_THAT(editor().status().check_result->findings.at(0).text, HasSubstr(words));
    const std::int64_t step = pane(0).step;
    const std::int64_t pictures = workspace().pictures_shown();
    EXPECT_TRUE(eventually([&] { return pane(0).step > step + 5 && workspace().pictures_shown() > pictures + 5; }));
    EXPECT_EQ(notice(), "");
    EXPECT_EQ(text(), life_that_first(statement));
    look("own-stopped");
  }
  editor().time_limit = 10;
  const Stopwatch after_crash;
  save_elsewhere(changed_example("life", "starter"));
  ASSERT_TRUE(eventually([&] { return editor().channel().failure().empty() && panes_agree(); }));
  RecordProperty("save_to_picture_ms_after_a_crash", static_cast<int>(1e3 * after_crash.seconds()));
  EXPECT_TRUE(runs_on_and_agrees());
}

TEST_P(UserPane, EachStarterAgreesInItsPaneAndIsRaced) {
  open(workloads, {.kernel = folder.add("k.cu", changed_example("life", "starter"))});
  ASSERT_TRUE(built());
  ASSERT_TRUE(runs_on_and_agrees());
  const Stopwatch stopwatch;
  save_elsewhere(changed_example("life", "missing-syncthreads"));
  ASSERT_TRUE(eventually([&] { return !panes_agree(); }));
  const std::int64_t pictures = workspace().pictures_shown();
  ASSERT_TRUE(eventually([&] { return workspace().pictures_shown() > pictures; }));
  RecordProperty("save_to_picture_ms", static_cast<int>(1e3 * stopwatch.seconds()));
  ASSERT_TRUE(built());
  workspace().comparison.mode = ui::Comparison::Mode::difference;
  settle();
  look("own-difference");

  for (const auto& entry : workloads) {
    const Workload::Description& about = entry->about();
    click(about.title);
    editor().open(about.name == "genes" ? "builtin:two-kernels" : "builtin:starter");
    ASSERT_TRUE(built());
    settle();
    ASSERT_TRUE(eventually([&] { return shows_own() && pane(0).step > 0 && panes_agree(); }))
        << about.name << ": " << notice() << editor().channel().failure() << editor().status().obstacle;
    look("own-" + about.name);

    const auto measurement = std::make_shared<Measurement>();
    workspace().engine().post([measurement, implementation = &editor().implementation()](Session& session) {
      race(session.workload(), session.snapshot().problem, {{implementation}},
           {.sampling_seconds = 0.1, .most_steps = 2}, session.context(), *measurement);
    });
    settle();
    const RaceResult& result = measurement->results.at(0);
    EXPECT_EQ(result.outcome, RaceResult::Outcome::verified) << about.name << result.note;
    EXPECT_GT(result.cost.bytes, 0);
    EXPECT_GT(result.profile.value_or(Profile{}).compute.kernels.at(0).registers, 0);
    workspace().toggle_running();
  }
}

TEST_P(UserPane, JoinsTheRaceAndTheRoofline) {
  open_life("builtin:tiled");
  ASSERT_TRUE(built());
  click("side/Race");
  workspace().start_race({});
  finish_race();
  const Report& report = *workspace().race().report;
  const Measurement& measurement = report.measurements.at(0);
  EXPECT_EQ(measurement.results.back().implementation, "own");
  EXPECT_TRUE(roofline_point(measurement.results.back(), measurement, report.machine).has_value());
  for (const char* tab : {"Times", "Roofline", "Kernels", "Timeline"}) {
    click(std::string("race/") + tab);
    look(std::string("own-race-") + tab);
  }
}

// A fatal CUDA error would ruin the process for every later test, so this test runs itself again in a child process.
TEST_P(UserPane, TheTextIsSavedAfterAFatalErrorInTheWindow) {
  const auto save_after_error = [this] {
    open_life("builtin:starter");
    ASSERT_TRUE(built());
    workspace().engine().post([](Session& session) {
      const gpu::KernelText trap{.file = "t.cu", .text = "__global__ void t(int) { __trap(); }", .kernel = "t"};
      const gpu::Kernel kernel(gpu::compile_text(trap, session.context().device().compute_capability).cubin);
      int unused = 0;
      kernel.launch(1, 1, &unused, session.context().stream());
      session.context().finish(Where::device);
    });
    ASSERT_TRUE(eventually([&] { return notice().find("CUDA") != std::string::npos; }));
    const auto drive = [&](std::vector<std::string> words) {
      words.insert(words.begin(), "xdotool");
      Process xdotool(words);
      EXPECT_TRUE(eventually([&] { return !xdotool.running() && !shell().saw_input(); }));
    };
    const glm::ivec2 code = point_in("code");
    drive({"mousemove", std::to_string(code.x), std::to_string(code.y), "sleep", "0.1", "click", "1", "sleep", "0.1",
           "key", "at", "ctrl+s", "sleep", "0.2"});
    drive({"type", folder / "saved.cu"});
    drive({"key", "Return"});
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "saved.cu"); }));
    EXPECT_THAT(read_file(folder / "saved.cu"), HasSubstr("@"));
    close();
  };
  if (std::getenv("WARPSCOPE_TEST_RUINS_CUDA") != nullptr) {
    save_after_error();
    return;
  }
  close();
  const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
  const Outcome outcome = Process({"env", "WARPSCOPE_TEST_RUINS_CUDA=1", program_path() + "_tests",
                                   "--gtest_filter=" + std::string(test.test_suite_name()) + "." + test.name()})
                              .wait();
  EXPECT_THAT(outcome.out, HasSubstr("[  PASSED  ] 1 test")) << outcome.err;
}

}  // namespace
}  // namespace warpscope::test
