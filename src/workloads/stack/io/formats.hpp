#pragma once

#include <memory>

#include "workloads/stack/io/frame_reader.hpp"
#include "workloads/stack/io/result.hpp"

// The file formats that Stack reads and writes.
namespace warpscope::stack {

struct Format {
  std::vector<std::string> extensions;
  std::vector<std::string_view> signatures;  // the bytes that such a file may begin with
  std::unique_ptr<FrameReader> (*open)(const InputFile&) = nullptr;
  void (*write)(const Result&, const std::filesystem::path&) = nullptr;
  // Throws BadInput if the format cannot hold the result. Null if it holds any.
  void (*check)(const Result&, const std::filesystem::path&) = nullptr;
};

const std::vector<Format>& formats();
// These return null if no format matches. The last goes by the file's first bytes, or failing that by its name.
const Format* format_named(const std::filesystem::path& path);
const Format* format_by_signature(const std::filesystem::path& path);
const Format* format_to_read(const std::filesystem::path& path);
// Chooses the format by the file's extension, or npy if that names no format. Throws BadInput if it names another.
const Format& format_to_write(const std::filesystem::path& path);

std::unique_ptr<FrameReader> open_npy(const InputFile& input);
std::unique_ptr<FrameReader> open_tiff(const InputFile& input);
std::unique_ptr<FrameReader> open_fits(const InputFile& input);
std::unique_ptr<FrameReader> open_png(const InputFile& input);
void write_npy(const Result& result, const std::filesystem::path& path);
void write_tiff(const Result& result, const std::filesystem::path& path);
void write_fits(const Result& result, const std::filesystem::path& path);
void write_png(const Result& result, const std::filesystem::path& path);
void check_tiff(const Result& result, const std::filesystem::path& path);
void check_png(const Result& result, const std::filesystem::path& path);

}  // namespace warpscope::stack
