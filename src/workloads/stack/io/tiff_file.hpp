#pragma once

#include <fstream>
#include <memory>

#include "engine/data/band.hpp"
#include "workloads/stack/io/frame_reader.hpp"

struct tiff;

namespace warpscope::stack {

// The pages of a TIFF file, as they are stored. Its functions throw BadInput, naming the file.
class TiffFile {
 public:
  explicit TiffFile(InputFile input);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  struct Page {
    Index directory;  // its offset in the file
    bool reduced;     // it is a thumbnail, or a smaller level of a pyramid
    Frames frames;    // unless it is reduced
  };
  std::vector<Page> list_pages();
  void go_to(const Page& page);

  // These are about the current page, which is at first the file's first.
  [[nodiscard]] std::string description() const;
  [[nodiscard]] std::string software() const;
  [[nodiscard]] RowOrder row_order() const;
  // `unit` is that of the resolution, if the page itself names none.
  [[nodiscard]] PixelSize pixel_size(const std::string& unit) const;
  // The red, green and blue of each index, in turn. It is empty if the page has no palette, or a plain grey one.
  [[nodiscard]] std::vector<std::uint8_t> palette() const;
  void read_page(const Frames& frames, std::byte* page);

  // ImageJ writes only one directory for a large stack, and stores the other frames straight after the first.
  [[nodiscard]] Index count_appended(const Frames& frames) const;
  void read_appended(const Frames& frames, Index frame, std::byte* out);

 private:
  struct Blocks;
  struct Strides;

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag) const;
  [[nodiscard]] std::string text(std::uint32_t tag) const;
  [[nodiscard]] BadInput damaged() const;
  [[nodiscard]] ElementType page_type() const;
  Frames describe_page();
  void require_whole_directory();
  void read_block(const Blocks& blocks, std::uint32_t number, const Region& part, std::byte* corner, Strides strides);

  InputFile input_;
  std::string error_message_;
  std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
  std::ifstream raw_{input_.path, std::ios::binary};
  Index file_bytes_ = static_cast<Index>(std::filesystem::file_size(input_.path));
  Scratch scratch_;
};

}  // namespace warpscope::stack
