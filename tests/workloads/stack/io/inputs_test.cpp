// Which files are frames, and which of them a result may replace.

#include <fmt/format.h>

#include <numeric>

#include "workloads/stack/io/stacking.hpp"

namespace warpscope::test {
namespace {

using namespace stack;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST_F(StackSaved, AnEarlierResultIsNoFrameInAnyFormat) {
  for (const std::string name : {"mean.fits", "mean.tif", "mean.npy", "mean.png", "mean.dat"}) {
    save("read_back", "read_back/" + name, {{"op", "mean"}});
    EXPECT_THAT(result("read_back"), Each(20)) << name;
    EXPECT_EQ(prepare("read_back")->input_files.size(), 3);
  }
  // As a shell expands read_back/*.fits when the command is run again.
  const std::string named = "read_back/cal0.fits read_back/cal1.fits read_back/cal2.fits read_back/mean.fits";
  EXPECT_THAT(numbers_in(save(named, "read_back/mean.fits", {{"op", "mean"}})), Each(40));
  EXPECT_THAT(prepare(named)->warnings,
              ElementsAre(HasSubstr("mean.fits, which stack itself wrote; --masters include")));
  EXPECT_THAT(result(named, {{"masters", "include"}}), Each(30));
}

TEST_F(StackSaved, AResultWithOnlyAHistoryCardIsNoFrameEither) {
  std::string bytes = fits_primary({6, 8}, Numbers(48), {{"X", "0"}});
  add("read_back/old.fits", bytes.replace(bytes.find("X       ="), 33, "HISTORY warpscope stack --op mean"));
  EXPECT_THAT(result("read_back"), Each(20));
}

TEST_F(StackSaved, MastersAloneAreStackedAndTheirResultIsLeftOutInTurn) {
  for (const std::string format : {"fits", "tif", "npy", "png"}) {
    std::filesystem::create_directory(folder / format);
    const auto master = [&](const char* name) { return fmt::format("{0}/{1}.{0}", format, name); };
    save("unlike/dark0.fits", master("a"));
    save("unlike/dark1.fits", master("b"));
    save("unlike/dark2.fits", master("c"));
    for (int again = 0; again < 2; ++again) {
      EXPECT_THAT(numbers_in(save(format, master("all"), {{"op", "max"}})), Each(3000)) << format;
      EXPECT_THAT(result(format), Each(300)) << format;
    }
    EXPECT_THAT([&] { return save(master("b") + " " + master("c"), master("a")); },
                refuses_with("seems to be one of the frames"));
  }
}

TEST_F(StackSaved, AForgottenOutputNameDoesNotDestroyTheFirstFrame) {
  const auto refused = refuses_with("seems to be one of the frames");
  const std::string before = read_file(folder / "unlike/dark0.fits");
  EXPECT_THAT([&] { return save("unlike/dark1.fits unlike/dark2.fits", "unlike/dark0.fits"); }, refused);
  EXPECT_THAT([&] { return save("unlike/dark1.fits", "unlike/dark0.fits"); }, refused);
  EXPECT_EQ(read_file(folder / "unlike/dark0.fits"), before);
  EXPECT_THAT([&] { return save("palette/1.tif palette/2.tif", "palette/0.tif"); }, refused);
  EXPECT_THAT([&] { return save("rgb_npy/1.npy rgb_npy/2.npy", "rgb_npy/0.npy"); }, refused);
  EXPECT_THAT([&] { return save("pixel_size.tif", "overwrite.tif"); }, refused);
  EXPECT_THAT([&] { return save("overwrite.tif", "overwrite.tif"); }, refused);
  // As from */0.fits, and from unlike/* when its first file is damaged or is no frame.
  EXPECT_THAT([&] { return save("twice/0.fits skipped/0.fits", "row_order/0.fits"); }, refused);
  add("unlike/cut.fits", before.substr(0, 100));
  add("unlike/about.txt", "notes");
  for (const char* first : {"unlike/cut.fits", "unlike/about.txt"})
    EXPECT_THAT([&] { return save("unlike/dark1.fits unlike/dark2.fits", first); }, refused);

  add("unlike/empty.fits", "");
  add("elsewhere/other.fits", fits_primary({1, 1}, {1}));
  for (const char* name :
       {"unlike/empty.fits", "elsewhere/other.fits", "unlike/o.npy", "unlike/o.tif", "unlike/o.png"}) {
    for (int again = 0; again < 2; ++again) EXPECT_NO_THROW(save("unlike/dark1.fits unlike/dark2.fits", name)) << name;
  }
}

TEST_F(StackSaved, WhatAFormatCannotHoldIsRefusedBeforeTheRun) {
  const auto check = [&](const char* input, const Values& values, const char* name) {
    workload.result_output().check_result(*prepare(input, values), folder / name);
  };
  EXPECT_THAT([&] { check("ij_channels.tif", {}, "o.png"); }, refuses_with("a PNG cannot hold an array of 2×6×8"));
  EXPECT_THAT([&] { check("overwrite.tif", {{"op", "sort"}}, "o.png"); }, refuses_with("a PNG cannot hold"));
  EXPECT_THAT([&] { check("time_and_z.tif time_and_z.tif", {{"op", "sort"}, {"planes", "apart"}}, "o.tif"); },
              refuses_with("no axis for ranks"));
  for (const char* name : {"o.fits.gz", "o.fits.fz", "o.csv", "o.npz"})
    EXPECT_THAT([&] { workload.result_output().check_name(name); }, refuses_with("end the name in"));
}

TEST_F(StackSaved, AFrameAndItsCompressedCopyCountOnce) {
  EXPECT_THAT(result("twice"), Each(30));
  EXPECT_THAT(result("twice/0.fits.fz twice/./0.fits twice/1.fits.fz twice/4.fits"), Each(20));
  EXPECT_EQ(prepare("twice")->input_files.front(), folder / "twice/0.fits");
  EXPECT_EQ(workload.adjust(*prepare("twice"), prepare("twice", {{"op", "mean"}})->settings)->input_files.size(), 5);
}

TEST_F(StackSaved, FramesThatCannotBeReadAreNotPassedOver) {
  EXPECT_THAT(result("skipped"), Each(30));
  const std::string packed = read_file(folder / "skipped/4.fits.bz2");
  add("cut.fits.bz2", packed.substr(0, packed.size() - 20));
  EXPECT_THAT([&] { return prepare("cut.fits.bz2"); }, refuses_with("cut.fits.bz2: "));

  for (const std::string name : {"5.fits.xz", "5.tif.gz", "5.xisf", "IMG_5.CR2", "5.jpg"}) {
    add("twice/" + name, name == "IMG_5.CR2" ? read_file(folder / "palette/0.tif") : "bytes");
    EXPECT_THAT([&] { return prepare("twice"); }, refuses_with("cannot read " + name));
    std::filesystem::remove(folder / ("twice/" + name));
  }
  for (const std::string name : {"4.fits.xz", "4.cr2", "4.jpg", "log.txt.gz"}) add("twice/" + name, "bytes");
  EXPECT_THAT(prepare("twice")->warnings, IsEmpty());
  add("twice/preview.jpg", "bytes");
  EXPECT_THAT(prepare("twice")->warnings, ElementsAre(HasSubstr("left out preview.jpg")));
  std::filesystem::create_symlink("gone.fits", folder / "twice/6.fits");
  EXPECT_THAT([&] { return prepare("twice"); }, refuses_with("6.fits: cannot read it"));
}

TEST_F(StackSaved, RobustClippingRemovesTheHitsThatSigmaClippingKeeps) {
  const auto hits = [](const Numbers& values) {
    return std::ranges::count_if(values, [](double value) { return value > 2000; });
  };
  EXPECT_EQ(hits(result("clip_blind.npy", {{"op", "clipped:2.5"}})), 323);
  EXPECT_THAT(prepare("clip_blind.npy", {{"op", "clipped:2.5"}})->warnings,
              ElementsAre(HasSubstr("one outlier among 5 values can pass 2.5 sigma")));
  // Astropy's sigma_clip gives these with stdfunc='mad_std'.
  const Numbers robust = result("clip_blind.npy", {{"op", "robust:5"}});
  EXPECT_EQ(std::ranges::max(robust), 1017.25);
  EXPECT_NEAR(std::accumulate(robust.begin(), robust.end(), 0.0), 400024.333, 0.01);
}

}  // namespace
}  // namespace warpscope::test
