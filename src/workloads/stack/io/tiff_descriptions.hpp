#pragma once

#include <optional>
#include <string_view>

#include "workloads/stack/io/result.hpp"

// TIFF has only pages. ImageJ, OME and tifffile each say what the pages are in the first one's ImageDescription.
namespace warpscope::stack {

class ImageJDescription {
 public:
  // Returns nothing if the text is not ImageJ's.
  static std::optional<ImageJDescription> parse(std::string_view text);

  [[nodiscard]] Index images() const;  // 0 if it does not say
  [[nodiscard]] ImageOrder order(Index images, const InputFile& input) const;
  [[nodiscard]] std::string unit() const { return value("unit"); }
  // The value that each stored number of `type` stands for. It is empty if the image is not calibrated.
  [[nodiscard]] std::vector<double> calibration(ElementType type, const InputFile& input) const;

 private:
  explicit ImageJDescription(std::string_view text) : text_(text) {}
  [[nodiscard]] std::string value(std::string_view key) const;

  std::string text_;
};

// The order in a description that tifffile wrote for an array of more than three axes. Returns nothing for any other
// text, and for one that does not describe all the pages.
std::optional<ImageOrder> tifffile_order(std::string_view text, const Frames& pages, const InputFile& input);

// What OME-XML says about the pages of one file. A data set may span several files, each of which describes them all.
struct OmePages {
  std::vector<Index> pages;  // the page of each image
  std::vector<Series> series;
  Metadata metadata;
  bool has_other_files = false;
};

bool is_ome(std::string_view text);
// If the text only names the file that holds the real description, returns that name. Otherwise returns an empty text.
std::string ome_metadata_file(std::string_view text, const InputFile& input);
// `own_text` is the file's own description, which is also `text` unless it names another file.
OmePages read_ome(std::string_view text, std::string_view own_text, Index page_count, const InputFile& input);

// `pages` gives the axes of the result's pages, in the order in which they are written.
std::string imagej_description(const Planes& pages, const Result& result);
std::string ome_description(const Planes& pages, const Result& result);

}  // namespace warpscope::stack
