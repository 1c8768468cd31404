// What a result keeps of its frames' headers, and what is said when they differ.

#include "workloads/stack/io/fits_header.hpp"
#include "workloads/stack/io/stacking.hpp"

namespace warpscope::test {
namespace {

using namespace stack;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The primary header of a file, with nothing left out.
Header header_in(const std::string& path) {
  const std::string bytes = read_file(path);
  Header header;
  for (std::size_t at = 0; bytes.substr(at, 4) != "END "; at += 80) add_card(header, bytes.substr(at, 80));
  return header;
}

TEST_F(StackSaved, TheResultKeepsTheCardsThatItsFramesShare) {
  const Header header = header_in(save("keywords", "o.fits"));
  for (const auto& [key, value] : Cards{{"EXPTIME", "120"},
                                        {"BAYERPAT", "RGGB"},
                                        {"ROWORDER", "TOP-DOWN"},
                                        {"IMAGETYP", "DARK"},
                                        {"BUNIT", "adu"},
                                        {"CCD-TEMP", "-10"},
                                        {"NCOMBINE", "3"},
                                        {"STACKOP", "median"},
                                        {"BZERO", ""}}) {
    EXPECT_EQ(card_value(header, key), value) << key;
  }

  add("a/1.fits",
      fits_primary({1, 1}, {1},
                   {{"GAIN", "100"}, {"AIRMASS", "1.1"}, {"OBSERVER", "'O''Neil / Li'"}, {"CHECKSUM", "'x'"}}));
  add("a/2.fits",
      fits_primary({1, 1}, {1},
                   {{"GAIN", "1.0D2"}, {"AIRMASS", "1.2"}, {"OBSERVER", "'O''Neil / Li '"}, {"CHECKSUM", "'x'"}}));
  const std::string bytes = read_file(save("a", "o.fits"));
  EXPECT_THAT(bytes, ::testing::AllOf(HasSubstr("GAIN    ="), HasSubstr("'O''Neil / Li'")));
  EXPECT_THAT(bytes, ::testing::Not(::testing::AnyOf(HasSubstr("AIRMASS"), HasSubstr("CHECKSUM"))));
  EXPECT_THAT(prepare("a")->warnings, IsEmpty());
}

TEST_F(StackSaved, DifferentExposuresAreStackedWithAWarning) {
  EXPECT_THAT(result("unlike"), Each(1650));
  EXPECT_THAT(prepare("unlike")->warnings, ElementsAre(HasSubstr("EXPTIME is 30 in some frames and 300 in others")));
  EXPECT_EQ(card_value(header_in(save("unlike", "o.fits")), "EXPTIME"), "");
}

TEST_F(StackSaved, TheFirstFramesWcsIsKeptWholeAndOtherPointingsGetAWarning) {
  const auto frame = [](const char* ra, const char* reference_pixel) {
    return fits_primary({1, 1}, {1},
                        {{"CTYPE1", "'RA---TAN'"},
                         {"CTYPE2", "'DEC--TAN'"},
                         {"CRVAL1", ra},
                         {"CRVAL2", "60.0"},
                         {"CRPIX1", reference_pixel},
                         {"CRPIX2", "1.0"},
                         {"CD1_1", "0.001"},
                         {"CD2_2", "0.001"}});
  };
  add("first.fits", frame("10.0", "1.0"));
  add("same.fits", frame("10.02", "11.0"));  // another reference point on the same grid
  add("shifted.fits", frame("10.002", "1.0"));
  EXPECT_THAT(prepare("first.fits same.fits")->warnings, IsEmpty());
  EXPECT_THAT(prepare("first.fits shifted.fits")->warnings, ElementsAre(HasSubstr("the pointings differ")));
  const Header header = header_in(save("first.fits same.fits shifted.fits", "o.fits"));
  EXPECT_EQ(card_number(header, "CRVAL1"), 10);
  EXPECT_EQ(card_number(header, "CRPIX1"), 1);
  EXPECT_EQ(card_value(header_in(save("first.fits same.fits", "o.fits", {{"axis", std::int64_t{1}}})), "CTYPE1"), "");

  add("mount/1.fits", fits_primary({1, 1}, {1}, {{"RA", "10.5"}}));
  add("mount/2.fits", fits_primary({1, 1}, {1}, {{"RA", "11.5"}}));
  EXPECT_THAT(prepare("mount")->warnings, ElementsAre(HasSubstr("the pointings differ")));
}

TEST_F(StackSaved, FramesOfDifferentBayerPatternsAreRefused) {
  const auto with = [&](const Cards& cards) {
    add("bayer/1.fits", fits_primary({2, 2}, Numbers(4), {{"BAYERPAT", "'RGGB'"}}));
    add("bayer/2.fits", fits_primary({2, 2}, Numbers(4), cards));
    return prepare("bayer");
  };
  EXPECT_THAT([&] { return with({{"BAYERPAT", "'GRBG'"}}); }, refuses_with("its Bayer pattern is GRBG, but"));
  EXPECT_THAT([&] { return with({{"BAYERPAT", "'RGGB'"}, {"XBAYROFF", "1"}}); }, refuses_with("another offset"));
  EXPECT_THAT([&] { return with({{"BAYERPAT", "'RGGB'"}, {"ROWORDER", "'TOP-DOWN'"}}); }, refuses_with("row order"));
  EXPECT_NO_THROW(with({{"BAYERPAT", "'GRBG'"}, {"XBAYROFF", "1"}}));
}

TEST_F(StackSaved, RowOrderIsAppliedAndAPngIsTheRightWayUp) {
  Numbers one_spot(48);
  one_spot[2] = 800;
  EXPECT_EQ(result("row_order", {{"op", "mean"}}), one_spot);
  EXPECT_EQ(numbers_in(save("row_order", "top.png")), one_spot);

  Numbers star(48);
  star[5 * 8 + 1] = 60000;
  EXPECT_EQ(numbers_in(save("png_flip.fits", "o.png")), star);
  star[5 * 8 + 1] = 65535;  // a median is floating point, and so is stretched
  // The other formats keep the rows, and say which way up they are.
  for (const std::string name : {"o.tif", "o.fits"}) {
    EXPECT_EQ(numbers_in(save("png_flip.fits", name)).at(1), 60000);
    EXPECT_EQ(numbers_in(save(name, name + ".png")), star) << name;
  }
  EXPECT_EQ(card_value(header_in(save("palette", "picture.fits")), "ROWORDER"), "TOP-DOWN");
}

TEST_F(StackSaved, TheResultKeepsThePixelSize) {
  for (const auto& [input, width, height] :
       {std::tuple{"pixel_size.tif", 0.25, 0.25}, {"positions.ome.tif", 0.325, 0.5}}) {
    for (const char* name : {"o.tif", "o.ome.tif"}) {
      const PixelSize size = read_back(save(input, name)).metadata.pixel_size;
      EXPECT_DOUBLE_EQ(size.width * size.unit_micrometres(), width) << input << " as " << name;
      EXPECT_DOUBLE_EQ(size.height * size.unit_micrometres(), height) << input << " as " << name;
    }
  }
  EXPECT_EQ(card_number(header_in(save("pixel_size.tif", "o.fits")), "CDELT1"), 0.25);
  const PixelSize in_png = read_back(save("pixel_size.tif", "o.png")).metadata.pixel_size;
  EXPECT_NEAR(in_png.width * in_png.unit_micrometres(), 0.25, 1e-9);

  std::string other = read_file(folder / "pixel_size.tif");
  add("other.tif", other.replace(other.find("unit=um"), 7, "unit=mm"));
  EXPECT_THAT(prepare("pixel_size.tif other.tif")->warnings, ElementsAre(HasSubstr("0.25×0.25 mm in others")));
}

TEST_F(StackSaved, PicturesRecordTheOperationAndTheCount) {
  for (const char* name : {"o.tif", "o.png"})
    EXPECT_THAT(read_file(save("overwrite.tif", name, {{"op", "robust:3"}})), HasSubstr("--op robust:3, 5 frames"));
}

}  // namespace
}  // namespace warpscope::test
