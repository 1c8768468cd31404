#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "engine/model/workload.hpp"

// What scenes and reports have in common as JSON files.
namespace warpscope {

// Whether a file's name ends in .json.
bool names_document(const std::filesystem::path& path);

// Reads a scene or a report. Throws BadInput unless the file is one JSON object with a supported format version.
Json read_document(const std::filesystem::path& path);

// Calls `read`, and rethrows any JSON error or BadInput from it as a BadInput that starts with the file's name.
void with_file_in_errors(const std::string& file, const std::function<void()>& read);

// A JSON object that has each value as a string.
Json to_json(const Values& values);

// Indented JSON text, with a final newline. Bytes that are not valid UTF-8, as in some file names, are replaced.
std::string format_json(const Json& json);

}  // namespace warpscope
