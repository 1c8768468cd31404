#include <fmt/format.h>
#include <tiffio.h>

#include <numeric>

#include "core/files/image.hpp"
#include "workloads/stack/arrays.hpp"
#include "workloads/stack/io/fits_files.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::test {
namespace {

using namespace stack;
using ::testing::ElementsAre;
constexpr ElementType uint16{ElementType::Kind::unsigned_integer, 2};

Numbers counting(std::size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

struct TiffForm {
  const char* mode;
  int compression;
  bool tiled;
  bool planar;
};

class StackFiles : public ::testing::Test {
 protected:
  std::string save(const std::string& input, const char* operation, const std::string& name) {
    const auto problem = workload.prepare({{"input", input}, {"op", operation}}, {});
    workload.result_output().save(*problem, solve(workload, {&workload.reference()}, problem, context).run(),
                                  folder / name, context);
    return folder / name;
  }

  // Two pages of 20×18 RGB, whose values count up, with a thumbnail between them.
  [[nodiscard]] std::string tiff_in(const TiffForm& form) const {
    const std::string path = folder / "a.tif";
    TIFF* const tiff = TIFFOpen(path.c_str(), form.mode);
    for (const int page : {0, -1, 1}) {
      const int width = page < 0 ? 4 : 20;
      const std::vector<std::pair<int, int>> fields{
          {TIFFTAG_SUBFILETYPE, page < 0 ? FILETYPE_REDUCEDIMAGE : 0},
          {TIFFTAG_IMAGEWIDTH, width},
          {TIFFTAG_IMAGELENGTH, 18},
          {TIFFTAG_BITSPERSAMPLE, 16},
          {TIFFTAG_SAMPLESPERPIXEL, 3},
          {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
          {TIFFTAG_COMPRESSION, form.compression},
          {TIFFTAG_PLANARCONFIG, form.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
          {form.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}};
      for (const auto& [tag, value] : fields) TIFFSetField(tiff, tag, value);
      if (form.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
      if (form.compression == COMPRESSION_ADOBE_DEFLATE) TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
      write_blocks(tiff, form, page, width);
      TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return path;
  }

  static void write_blocks(TIFF* tiff, const TiffForm& form, int page, int width) {
    const int block_width = form.tiled ? 16 : width;
    const int across = (width + block_width - 1) / block_width;
    const int samples = form.planar ? 1 : 3;
    for (int number = 0; number < 2 * across * 3 / samples; ++number) {
      const int top = number / across % 2 * 16;
      std::vector<std::uint16_t> block(Index{form.tiled || top == 0 ? 16 : 2} * block_width * samples);
      for (int i = 0; i < std::ssize(block); ++i) {
        const int x = number % across * 16 + i / samples % block_width;
        const int y = top + i / samples / block_width;
        block[i] = static_cast<std::uint16_t>(((page * 18 + y) * 20 + x) * 3 + i % samples + number / across / 2);
      }
      (form.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number, block.data(), 2 * std::ssize(block));
    }
  }

  void expect_refusal(const std::string& path, const std::string& words) const {
    EXPECT_THAT([&] { return read_inputs(path, {}); }, refuses_with(words));
  }

  StackWorkload workload;
  Context context{gpu::Probe{}};
  Folder folder;
};

TEST_F(StackFiles, EveryTypeComesBackFromEveryFormat) {
  for (const ElementType type : all_types()) {
    const double low = type.real() ? -HUGE_VAL : -static_cast<double>(bias(type));
    const double high = type.real() ? NAN : low + std::ldexp(1, 8 * type.bytes) - 1;
    for (const Shape& shape : {Shape{2, 2, 3}, Shape{2, 1, 2, 3}}) {
      const Numbers sorted{low, 0, 1, 2, 3, 4, 5, 6, 7, 8, 100, high};
      const std::string input = folder.add("in.npy", npy_of(type, shape, sorted));
      for (const char* name : {"out.npy", "out.TIF", "out.fits"}) {
        SCOPED_TRACE(name_of(type) + " in " + name);
        const Cube cube = read_inputs(save(input, "sort", name), {});
        EXPECT_EQ(cube.type, type);
        EXPECT_EQ(cube.shape, shape);
        EXPECT_THAT(numbers_in(cube), same_numbers(sorted));
      }
    }
  }
}

TEST_F(StackFiles, APngKeepsUnsignedNumbersAndStretchesOthers) {
  const std::string counts = folder.add("a.npy", npy_of(uint16, {2, 1, 3}, {0, 300, 65535, 0, 303, 65535}));
  EXPECT_THAT(numbers_in(save(counts, "mean", "a.png")), ElementsAre(0, 302, 65535));
  const std::string reals = folder.add("b.npy", npy_of({}, {1, 5}, {-1, 0, 4, NAN, HUGE_VAL}));
  EXPECT_THAT(numbers_in(save(reals, "mean", "b.png")), ElementsAre(0, 13107, 65535, 0, 65535));

  Image image(2, 1);
  image.pixels = {0xff030201, 0x80060504};
  warpscope::write_png(image, folder / "colour.png");
  const Cube colour = read_inputs(save(folder / "colour.png", "median", "c.png"), {});
  EXPECT_EQ(colour.shape, (Shape{1, 1, 2, 4}));
  EXPECT_THAT(numbers_in(colour), ElementsAre(1, 2, 3, 255, 4, 5, 6, 128));
}

TEST_F(StackFiles, ReadsTiffInEveryForm) {
  for (const char* mode : {"wl", "wb", "wb8"}) {
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
      for (int blocks = 0; blocks < 4; ++blocks) {
        const Cube cube = read_inputs(tiff_in({mode, compression, blocks % 2 == 1, blocks >= 2}), {});
        EXPECT_EQ(cube.shape, (Shape{2, 18, 20, 3}));
        EXPECT_TRUE(numbers_in(cube) == counting(2160)) << mode << " " << compression << " " << blocks;
      }
    }
  }
}

TEST_F(StackFiles, ALoneFitsFileGivesItsScienceExtensionsAsFrames) {
  const std::string primary = fits_unit({{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "0"}});
  const std::string whole = primary + fits_extension("SCI", {1, 2}, {1, 2}) + fits_extension("ERR", {1, 2}, {9, 9}) +
                            fits_extension("SCI", {1, 2}, {3, 4});
  EXPECT_THAT(numbers_in(folder.add("a[1].fits", whole)), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(numbers_in(folder.add("padded.fits", whole + std::string(2880, '\0'))), ElementsAre(1, 2, 3, 4));
  expect_refusal(folder.add("empty.fits", primary), "holds no image");
  for (const int kept : {3 * 2880 + 100, 4 * 2880, 5 * 2880 + 1, 6 * 2880}) {
    expect_refusal(folder.add("cut.fits", whole.substr(0, kept)), "cut.fits: the file is cut off");
  }
}

TEST_F(StackFiles, ScaledFitsDataGetsAFloatThatHoldsIt) {
  const auto read = [&](const char* bits, const char* key, const char* value, const std::string& data) {
    const std::string unit = fits_unit(
        {{"SIMPLE", "T"}, {"BITPIX", bits}, {"NAXIS", "2"}, {"NAXIS1", "1"}, {"NAXIS2", "1"}, {key, value}}, data);
    const Cube cube = read_inputs(folder.add("a.fits", unit), {});
    return fmt::format("{} {}", name_of(cube.type), numbers_in(cube).at(0));
  };
  EXPECT_EQ(read("16", "BZERO", "100", "\1\1"), "float32 357");
  EXPECT_EQ(read("16", "BZERO", "3.2768E4", "\1\1"), "uint16 33025");
  EXPECT_EQ(read("16", "BLANK", "257", "\1\1"), "float32 nan");
  EXPECT_EQ(read("32", "BLANK", "0", "\1\1\1\1"), "float64 16843009");
  EXPECT_EQ(read("32", "BSCALE", "0.5", "\1\1\1\1"), "float64 8421504.5");
  EXPECT_THAT([&] { return read("64", "BZERO", "0", "12345678"); }, refuses_with("64-bit integers"));
}

// A file that is cut short may be accepted only if the missing part holds no values, as with padding.
TEST_F(StackFiles, AFileCutAnywhereIsRefusedOrWhole) {
  for (const std::string name : {"lzw_uint16.tif", "imagej_one_directory.tif", "bigtiff_tiled_deflate.tif",
                                 "other_size.png", "cube_in_extension.fits", "fortran_bigendian_z_last.npy"}) {
    const std::string whole = read_file(stack_case(name));
    const Numbers expected = numbers_in(stack_case(name));
    for (std::size_t size = 0; size < whole.size(); size += whole.size() > 1000 ? 7 : 1) {
      try {
        ASSERT_EQ(numbers_in(folder.add(name, whole.substr(0, size))), expected) << name << " cut at " << size;
      } catch (const BadInput& error) {
        ASSERT_THAT(error.what(), ::testing::HasSubstr(name + ": "));
      }
    }
  }
}

TEST_F(StackFiles, RefusesArraysThatAreNoStack) {
  expect_refusal(folder.add("a.npy", npy_of({}, {4}, counting(4))), "shape is (4)");
  expect_refusal(folder.add("a.npy", npy_of({}, {0, 2, 2}, {})), "not empty");
  expect_refusal(folder.add("a.npy", npy_of({}, {1, 1, 1, 1, 1}, {1})), "channels last");
  expect_refusal(folder.add("a.npy", npy_of({}, {1, 1}, {1})) + "\n" + folder.add("b.npy", npy_of(uint16, {1, 1}, {1})),
                 "b.npy: its frames are 1×1 uint16");
  const std::string deep = folder.add("a.npy", npy_of(uint16, {65537, 1, 1}, Numbers(65537)));
  EXPECT_THAT([&] { return workload.prepare({{"input", deep}}, {}); }, refuses_with("the most is 65,536"));
}

TEST_F(StackFiles, AFolderIsReadInNaturalOrderWithoutItsClutter) {
  const std::vector<std::string> names{"a.npy",   "f2.npy",    "F03.npy",
                                       "f10.npy", "f10_b.dat", "f100000000000000000000.npy"};
  for (double number = 0; const std::string& name : names)
    static_cast<void>(folder.add(name, npy_of({}, {1, 1}, {number++})));
  for (const char* name : {"._f2.npy", "log.txt", "preview.jpg"}) static_cast<void>(folder.add(name, "clutter"));
  std::filesystem::create_directory(folder / "darks.tif");
  EXPECT_EQ(numbers_in(folder.path().string()), counting(names.size()));
  EXPECT_TRUE(workload.recognises(folder.path()));

  static_cast<void>(folder.add("f11.png", ""));
  expect_refusal(folder.path().string(), "f11.png: the file is cut off");
}

TEST_F(StackFiles, ReadingCanBeCancelled) {
  const std::stop_source source;
  source.request_stop();
  EXPECT_THAT([&] { return read_inputs(stack_case("nans.npy"), source.get_token()); }, refuses_with("cancelled"));
}

}  // namespace
}  // namespace warpscope::test
