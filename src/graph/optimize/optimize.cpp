#include "graph/optimize/optimize.h"

#include "graph/ir/rebuild.h"
#include "graph/optimize/passes/passes.h"
#include "graph/optimize/weights/pack_weights.h"
#include "graph/optimize/widen_halves.h"

namespace stridewise {

Program prepareForAnyInputs(Program source) {
  source = rebuild(source, Simplify::ForAnyInputs);
  forEachProgram(source, rewriteWeights);
  packWeights(source);
  return source;
}

Program optimizeForInputs(const Program& prepared, const std::vector<Type>& inputs, bool widens) {
  Program program = rebuild(prepared, inputs, Simplify::ForTheseInputs);
  if (widens && widenHalves(program)) program = rebuild(program, Simplify::ForTheseInputs);
  forEachProgram(program, fuse);
  return rebuild(program, Simplify::ForTheseInputs);
}

}  // namespace stridewise
