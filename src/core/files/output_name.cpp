#include "core/files/output_name.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files/destination.hpp"
#include "core/files/file_name.hpp"

namespace warpscope {
namespace {

// Extensions from which a person or a program would expect a certain format, each with a space on both sides.
constexpr std::string_view format_extensions =
    " .csv .tsv .tab .xls .xlsx .xlsm .ods .parquet .feather .arrow .sqlite .db"
    " .npy .npz .mat .h5 .hdf .hdf5 .h5ad .nc .pkl .pickle .pt .rds .rdata .cfl .nii .mrc .zarr"
    " .json .jsonl .xml .yaml .yml .toml .md .html .htm .tex .pdf .doc .docx"
    " .gz .bz2 .xz .zst .lz4 .z .fz .zip .tar .tgz .7z .rar"
    " .png .jpg .jpeg .gif .bmp .webp .svg .eps .tif .tiff .pbm .pgm .ppm .exr .fits .fit .fts .xisf .dcm"
    " .mp4 .avi .mov .mkv .webm"
    " .rle .cells .mc .lif .life .mcl .rule"
    " .obj .stl .ply .off .gltf .glb .fbx .dae .3ds .3mf .step .stp .iges .igs .vtk"
    " .topo .tpo .sif .sbml .graphml .gml .dot"
    " .cu .cuh .ptx .c .cpp .h .hpp .py ";

}  // namespace

void require_format(const std::filesystem::path& path, std::initializer_list<std::string_view> written,
                    std::string_view what) {
  const std::string extension = extension_of(path);
  if (!is_listed(format_extensions, extension) || std::ranges::count(written, extension) > 0) return;
  const std::span<const std::string_view> all(written);
  throw BadInput(fmt::format("{}: {} is not saved as {}; end the name in {}{}{}", path.string(), what, extension,
                             fmt::join(all.first(all.size() - 1), ", "), all.size() > 1 ? " or " : "", all.back()));
}

void require_not_input(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  for (const std::filesystem::path& input : inputs) {
    // A terminal or a pipe holds nothing that could be lost.
    std::error_code absent;
    if (!std::filesystem::is_regular_file(input, absent) || !same_destination(path, "." / input)) continue;
    throw BadInput(fmt::format("{}: saving there would overwrite {}; choose another name", path.string(),
                               path == input ? "an input" : "the input " + input.string()));
  }
}

}  // namespace warpscope
