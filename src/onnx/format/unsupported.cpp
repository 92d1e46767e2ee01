#include "onnx/format/unsupported.h"

namespace stridewise::onnx {
namespace {

std::string listFeatures(const std::vector<std::string>& features) {
  std::string message = "the model needs what is not supported";
  std::string_view separator = ": ";
  for (const std::string& feature : features) {
    message += separator;
    message += feature;
    separator = "; ";
  }
  return message;
}

}  // namespace

Unsupported::Unsupported(std::vector<std::string> features)
    : Error(ErrorCode::Model, listFeatures(features)),
      features_(std::make_shared<const std::vector<std::string>>(std::move(features))) {}

void throwUnsupported(std::initializer_list<TextPart> feature) {
  throw Unsupported({joinText(feature)});
}

}  // namespace stridewise::onnx
