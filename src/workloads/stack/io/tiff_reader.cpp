#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

#include "workloads/stack/io/formats.hpp"
#include "workloads/stack/io/tiff_descriptions.hpp"
#include "workloads/stack/io/tiff_file.hpp"

namespace warpscope::stack {
namespace {

// The OME-XML in another file of a data set, which is a TIFF or plain text.
std::string ome_text_in(const InputFile& file) {
  constexpr std::uintmax_t longest = 1 << 28;
  if (format_by_signature(file.path) != nullptr) return TiffFile(file).description();
  if (std::filesystem::file_size(file.path) > longest)
    throw file.error("this OME-XML is over 256 MiB long; stack the data set in parts");
  std::ostringstream text;
  text << std::ifstream(file.path, std::ios::binary).rdbuf();
  return text.str();
}

class TiffReader final : public FrameReader {
 public:
  explicit TiffReader(const InputFile& input)
      : input_(input), file_(input), description_(file_.description()), software_(file_.software()) {}

  int generation() override { return generation_in(software_); }

  Contents survey() override {
    const auto imagej = ImageJDescription::parse(description_);
    const bool ome = is_ome(description_);
    pages_ = file_.list_pages();
    Contents contents;
    const bool arranged = ome && input_.grouping != Grouping::frames;
    if (arranged) {
      select_ome_pages(contents);
    } else {
      std::erase_if(pages_, [](const TiffFile::Page& page) { return page.reduced; });
    }
    find_stored_frames(imagej ? imagej->images() : 0);
    if (!arranged) {
      const auto order = imagej ? imagej->order(stored_.count, input_) : tifffile_order(description_, stored_, input_);
      contents.series.clear();
      order.value_or(ImageOrder({{FileAxis::Role::slice, stored_.count}})).append_to(contents.series, 0);
    }

    Metadata& metadata = contents.metadata;
    metadata.row_order = file_.row_order();
    if (metadata.pixel_size.unit.empty()) metadata.pixel_size = file_.pixel_size(imagej ? imagej->unit() : "");
    frames_ = stored_;
    if (imagej && stored_.channels == 1) use_calibration(imagej->calibration(stored_.type, input_));
    // A microscope's numbers are measurements, and its palette only says how to show them.
    has_palette_ = !imagej && !ome && !file_.palette().empty();
    if (has_palette_) frames_ = {ElementType::u8(), stored_.count, stored_.rows, stored_.columns, 3};
    contents.frames = frames_;
    contents.unmasked_type = frames_.type;
    return contents;
  }

  void read(Index first, Index count, std::byte* out) override {
    for (Index image = first; image < first + count; ++image, out += frames_.frame_bytes()) {
      const bool looked_up = has_palette_ || !table_.empty();
      std::byte* const stored = looked_up ? indices_.reserve(Where::host, stored_.frame_bytes()) : out;
      if (stored_.count > std::ssize(pages_)) {
        file_.read_appended(stored_, image, stored);
      } else {
        file_.go_to(pages_[image]);
        file_.read_page(stored_, stored);
      }
      if (has_palette_) {
        table_ = file_.palette();
        if (table_.empty()) throw input_.error("only some of its pages have a palette; save it as RGB");
      }
      if (looked_up) look_up(stored, out);
    }
  }

 private:
  void select_ome_pages(Contents& contents) {
    std::string text = description_;
    if (const std::filesystem::path name = ome_metadata_file(text, input_); !name.empty()) {
      const std::filesystem::path other = input_.path.parent_path() / name.filename();
      if (std::error_code absent; !std::filesystem::is_regular_file(other, absent)) {
        throw input_.error(
            fmt::format("its OME-XML is in {}, which is not there; put it back, or give --planes frames to stack all "
                        "the pages together",
                        other.string()));
      }
      text = ome_text_in({other, input_.stop});
      contents.origin.files.push_back(other);
    }
    OmePages ome = read_ome(text, description_, std::ssize(pages_), input_);
    std::vector<TiffFile::Page> selected;
    contents.series.clear();
    for (std::size_t i = 0; i < ome.pages.size(); ++i) {
      if (pages_[ome.pages[i]].reduced) continue;
      selected.push_back(pages_[ome.pages[i]]);
      contents.series.push_back(ome.series[i]);
    }
    pages_ = std::move(selected);
    contents.metadata = std::move(ome.metadata);
    if (ome.has_other_files && input_.alone) {
      contents.origin.warnings.emplace_back(
          "the rest of its data set is in other files; give them too, or their folder");
    }
  }

  // Leaves the file at its first frame. `promised` is the number of images in ImageJ's description, or 0.
  void find_stored_frames(Index promised) {
    if (pages_.empty()) throw input_.error("it holds only thumbnails; give the full pictures");
    const Frames first = pages_.front().frames;
    for (Index number = 1; const TiffFile::Page& page : pages_) {
      if (!page.frames.alike(first)) {
        throw input_.error(fmt::format("page {} is {}, but the first is {}; give frames of one size and type", number,
                                       page.frames.describe(), first.describe()));
      }
      ++number;
    }
    file_.go_to(pages_.front());
    const Index pages = std::ssize(pages_);
    const Index held = pages == 1 && promised > 1 ? file_.count_appended(first) : pages;
    if (held < promised) throw input_.cut_off(fmt::format("it has {} of its {} frames", held, promised));
    stored_ = input_.frames_of(first.type, {std::max(pages, promised), first.rows, first.columns, first.channels});
  }

  // ImageJ stores signed 16-bit images as unsigned ones with an offset, and those stay integers.
  void use_calibration(const std::vector<double>& values) {
    if (values.empty()) return;
    bool is_signed = stored_.type.bytes == 2;
    for (double expected = -32768; const double value : values) is_signed = is_signed && value == expected++;
    frames_.type = is_signed ? ElementType{ElementType::Kind::integer, 2} : ElementType::f32();
    table_.resize(values.size() * frames_.type.bytes);
    with_type(frames_.type, [&]<class T>(T) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto value = static_cast<T>(values[i]);
        std::memcpy(&table_[i * sizeof value], &value, sizeof value);
      }
    });
  }

  void look_up(const std::byte* indices, std::byte* out) const {
    const Index bytes = frames_.channels * frames_.type.bytes;
    const ElementType index_type{ElementType::Kind::unsigned_integer, stored_.type.bytes};
    for (Index i = 0; i < stored_.frame_values(); ++i) {
      std::memcpy(out + i * bytes, &table_[load_key<Key32>(indices, index_type, i) * bytes], bytes);
    }
  }

  InputFile input_;
  TiffFile file_;
  std::string description_;
  std::string software_;
  std::vector<TiffFile::Page> pages_;  // the page of each image
  Frames stored_;
  Frames frames_;  // after the palette or the calibration
  bool has_palette_ = false;
  std::vector<std::uint8_t> table_;  // the bytes of the point that each stored number stands for
  Scratch indices_;
};

}  // namespace

std::unique_ptr<FrameReader> open_tiff(const InputFile& input) { return std::make_unique<TiffReader>(input); }

}  // namespace warpscope::stack
