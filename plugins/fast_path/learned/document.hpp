// A learned detector as text: schemas/detector.json. A candidate is stored as the very file that promotion
// writes.
#pragma once

#include <string>
#include <string_view>

#include "host/services/detectors.hpp"

namespace foregone::fast_path {

std::string document_of(const Detector& detector);
/// Fills in all but name, tier, hits and `set_aside`. A failure names `file` and the line.
Result<Detector> parse_document(std::string_view text, std::string file);

std::string_view tier_name(Detector::Tier tier);
/// schemas/detector-info.json.
std::string info_json(const Detector& detector);

}  // namespace foregone::fast_path
