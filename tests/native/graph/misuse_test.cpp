// Mistakes that only a C++ caller can make, since JavaScript and the importer check first.
#include "onnx/format/files.h"
#include "ops/elementwise/elementwise.h"
#include "ops/image/image.h"
#include "ops/layout/reshape.h"
#include "ops/reduce/reduce.h"
#include "support/graphs.h"

namespace stridewise::testing {

TEST_CASE("a malformed program is refused", "[graph]") {
  Sketch g;
  const ValueId x = g.input({2});
  const Program uneven = branching(Type{DType::Float32, {2}}, g.program({x}), g.program({x, x}));
  CHECK(errorOf([&] { const Graph graph(uneven); }).ends_with("the branches give 1 and 2 outputs"));

  Program program = g.program({x});
  CHECK(errorOf([&] { program.addNode(Unary{}, "wide", {x}, kMaxOutputs + 1); }) ==
        "memory: 65537 outputs are past the limit of 65536");
  program.addOutput("second", program.addNode(Unary{}, "pair", {x}, 2)[1]);
  CHECK(errorOf([&] { const Graph graph(program); }).ends_with("it gives 1 outputs, not 2"));
}

TEST_CASE("malformed arguments are refused", "[graph]") {
  const Tensor x = Tensor::zeros(DType::UInt8, {2, 2});
  const Tensor longList = Tensor::zeros(DType::Int64, {static_cast<Index>(kMaxOutputs) + 1});
  CHECK(errorOf([&] { evaluate(Binary{}, {x}); }) == "value: input 1 is missing");
  CHECK(errorOf([&] { evaluate(Reshape{}, {x, longList}); }).starts_with("memory: "));
  CHECK(errorOf([&] { evaluate(Reduce{Reduction::ArgMax}, {x}); }) ==
        "value: positions come from ArgMax and ArgMin");
  CHECK(errorOf([&] { evaluate(FromImage{}, {x}); }).starts_with("value: the channels must be"));
  CHECK(errorOf([&] { Tensor::copyOfBytes(DType::Int16, {2}, "abc", 3); }) ==
        "shape: int16[2] needs 4 bytes, not 3");
  CHECK(errorOf([] { onnx::ModelBytes("").size("weights.bin"); }) ==
        "model: the external data 'weights.bin' was not given");
}

}  // namespace stridewise::testing
