#include "ops/core/message_reader.h"

#include "base/error.h"
#include "base/index.h"

namespace stridewise {

void MessageReader::read(std::string& value) {
  const auto length = next<size_t>();
  const std::span<const double> slots = takeSlots(ceilDiv(length, sizeof(double)));
  value.assign(reinterpret_cast<const char*>(slots.data()), length);
}

double MessageReader::nextSlot() { return takeSlots(1)[0]; }

std::span<const double> MessageReader::takeSlots(size_t count) {
  if (count > slots_.size()) fail(ErrorCode::Value, "the call has too few attributes");
  const std::span<const double> taken = slots_.first(count);
  slots_ = slots_.subspan(count);
  return taken;
}

}  // namespace stridewise
