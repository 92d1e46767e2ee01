#include "shape/index_plan.h"

#include "support/testing.h"

namespace stridewise::testing {
namespace {

std::string planned(std::string_view index, const Dims& dims,
                    const std::vector<IndexArray>& arrays = {}) {
  return text(planIndex(IndexItems(index), {DType::Float32, dims}, arrays)->resultDims());
}

std::string parseError(std::string_view index) {
  return errorOf([&] { IndexItems{index}; });
}

/// The positions that a slice visits, found by stepping.
std::vector<int64_t> stepThrough(int64_t size, std::optional<int64_t> start,
                                 std::optional<int64_t> stop, int64_t step, EarlyStart early) {
  const auto clamped = [&](int64_t bound, int64_t lowest) {
    return std::min(std::max(bound < 0 ? bound + size : bound, lowest), step > 0 ? size : size - 1);
  };
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t end = stop ? clamped(*stop, lowest) : (step > 0 ? size : -1);
  int64_t at = step > 0 ? 0 : size - 1;
  if (start) at = clamped(*start, early == EarlyStart::GivesFirst ? 0 : lowest);
  std::vector<int64_t> positions;
  for (; step > 0 ? at < end : at > end; at += step) positions.push_back(at);
  return positions;
}

}  // namespace

TEST_CASE("slices clamp as Python's and ONNX's do, for known and bounded sizes", "[index]") {
  std::vector<std::optional<int64_t>> bounds{std::nullopt, INT64_MAX, INT64_MIN};
  for (int64_t bound = -5; bound <= 5; ++bound) bounds.emplace_back(bound);
  for (const EarlyStart early : {EarlyStart::GivesNothing, EarlyStart::GivesFirst}) {
    for (const auto& start : bounds) {
      for (const auto& stop : bounds) {
        for (const int64_t step : {1, 2, -1, -3}) {
          const Dim symbolic = resolveSlice(Dim::bounded(0, 4), start, stop, step, early).length;
          for (int64_t size = 0; size <= 4; ++size) {
            const SliceRange range = resolveSlice(size, start, stop, step, early);
            std::vector<int64_t> positions(range.length.value());
            for (int64_t i = 0; i < std::ssize(positions); ++i) {
              positions[i] = range.start.value() + i * range.step;
            }
            REQUIRE(positions == stepThrough(size, start, stop, step, early));
            REQUIRE(symbolic.bounds().contains(range.length.value()));
          }
        }
      }
    }
  }
}

TEST_CASE("index strings follow Python's syntax", "[index]") {
  CHECK(planned("1:-1", {5, 6}) == "[3, 6]");
  CHECK(planned("..., ::-1, None, 0", {2, 3, 4}) == "[2, 3, 1]");
  CHECK(planned(" None : None : + 2 , - 1 ,", {5, 6}) == "[3]");
  CHECK(planned("-99999999999999999999:99999999999999999999:99999999999999999999", {5}) == "[1]");

  const IndexItems items("[[1, -2], [True, 4],], [False, True], True, []");
  const IndexItem* const item = items.begin();
  CHECK(text(item[0].literal->shape, item[0].literal->values) == "[2, 2][1, -2, 1, 4]");
  CHECK(!item[0].literal->isMask);
  CHECK(item[1].literal->isMask);
  CHECK(item[2].literal->shape.empty());
  CHECK(!item[3].literal->isMask);
}

TEST_CASE("a malformed index string is refused with its column", "[index]") {
  CHECK(parseError("1:2:3:4") ==
        "index: cannot read the index '1:2:3:4' at column 6: expected a comma");
  CHECK(parseError("0, -") == "index: cannot read the index '0, -' at column 5: expected a digit");
  for (const char* bad : {"", ",", "1,,2", "1.5", "x", "..", "[1", "[1 2]", "[[1], 2]", "[1, [2]]",
                          "[[1], [2, 3]]", "[[], [1]]", "[[], [[]]]", "[None]", "Nones", "1 2"}) {
    CHECK(parseError(bad).starts_with("index: cannot read the index"));
  }
  CHECK(parseError(std::string(1000, '[')) == "memory: rank 17 is past the limit of 16");
  CHECK(parseError(std::string(kMaxIndexLength + 1, ' ')) ==
        "memory: an index string of 65537 bytes is past the limit of 65536");
  std::string many;
  for (int i = 0; i < 100; ++i) many += "True,";
  CHECK(parseError(many) == "index: too many indices: more than 64 items");
}

TEST_CASE("arrays take their place by NumPy's rules", "[index]") {
  const IndexArray pair{{DType::Int32, {2}}, {}};
  const IndexArray column{{DType::Int64, {7, 1}}, {}};
  CHECK(planned(":, [0], [0]", {3, 4, 5}, {column, pair}) == "[3, 7, 2]");
  CHECK(planned("[0], :, [0]", {3, 4, 5}, {column, pair}) == "[7, 2, 4]");
  CHECK(planned(":, 1, [0]", {3, 4, 5}, {pair}) == "[3, 2]");
  CHECK(planned(":, 1, None, [0]", {3, 4, 5}, {pair}) == "[2, 3, 1]");
  CHECK(planned(":, [0], ..., [0]", {3, 4, 5}, {pair, pair}) == "[2, 3]");
  CHECK(planned(":, [0]", {3, 4, 5}, {{{DType::Bool, {4, 5}}, {}}}) == "[3, 0..20]");
  CHECK(planned(":, [0]", {3, 4, 5}, {{{DType::Bool, {4, 5}}, 6}}) == "[3, 6]");
}

TEST_CASE("plans keep the names of sizes", "[index]") {
  const Dim n = Dim::named("n");
  CHECK(planned("::-1, 0", {n, n}) == "[n]");
  CHECK(planned("0:9999999999", {2 * n}) == "[2*n]");
  CHECK(planned("1:", {n + 1}) == "[n]");
  CHECK(planned("::2", {2 * n}) == "[n]");
  CHECK(planned("-2:", {Dim::bounded(2, 9)}) == "[2]");
  CHECK(!planIndex(IndexItems("0"), Type::unranked(DType::Bool), {}));
}

TEST_CASE("plans name what is wrong", "[index]") {
  const auto error = [](std::string_view index, const std::vector<IndexArray>& arrays = {}) {
    return errorOf([&] { planned(index, {2, Dim::bounded(1, 3)}, arrays); });
  };
  CHECK(error("0, 0, 0") == "index: too many indices: 3 for shape [2, 1..3] of rank 2");
  CHECK(error("..., ...") == "index: an index into float32[2, 1..3] can have only one ellipsis");
  CHECK(error("-3") == "index: index -3 is out of range for axis 0 of size 2");
  CHECK(error("0, 3") == "index: index 3 is out of range for axis 1 of size 1..3");
  CHECK(error("::0") == "index: the step of a slice cannot be 0");
  CHECK(error("[0]", {{{DType::Bool, {3}}, {}}}) ==
        "index: a mask of shape [3] does not match axis 0 of size 2");
  CHECK(error("[0]", {{{DType::Float32, {3}}, {}}}) ==
        "dtype: an index must be integer or bool, not float32");
  CHECK(error("[0], [0]", {{{DType::Int8, {3}}, {}}, {{DType::Int8, {2}}, {}}}) ==
        "index: index arrays of shapes [3] and [2] do not broadcast on axis 0");
}

}  // namespace stridewise::testing
