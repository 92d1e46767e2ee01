#include "base/error.h"

namespace stridewise {

void throwError(ErrorCode code, std::initializer_list<TextPart> message) {
  throw Error(code, joinText(message));
}

}  // namespace stridewise
