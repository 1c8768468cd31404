#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "engine/model/workload.hpp"

// What scenes and reports have in common as JSON files.
namespace warpscope {

// Whether a file's name ends in .json.
bool names_document(const std::filesystem::path& path);

// Throws BadInput unless the file is one JSON object with a format version that we read.
Json read_document(const std::filesystem::path& path);

// Calls `read`, and turns whatever it finds amiss in the JSON into BadInput that names the file.
void blaming(const std::string& file, const std::function<void()>& read);

// Each value as its text.
Json to_json(const Values& values);

// With a final newline. Bytes that are not UTF-8, as a file's name may have, are replaced.
std::string format_json(const Json& json);

}  // namespace warpscope
