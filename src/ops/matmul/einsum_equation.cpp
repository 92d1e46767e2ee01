#include "ops/matmul/einsum_equation.h"

namespace stridewise {
namespace {

constexpr std::string_view kEinsumEllipsis = "...";

bool isEinsumLetter(char label) { return (label | 0x20) >= 'a' && (label | 0x20) <= 'z'; }

/// One side of an equation's commas and arrow, with its ellipsis taken out.
struct EinsumTerm {
  explicit EinsumTerm(std::string_view written)
      : letters(written), ellipsis(written.find(kEinsumEllipsis)) {
    if (hasEllipsis()) letters.erase(ellipsis, kEinsumEllipsis.size());
    checkRank(letters.size());
    if (!std::ranges::all_of(letters, isEinsumLetter)) {
      fail(ErrorCode::Value, "the term '", written, "' may hold only letters and one '...'");
    }
  }

  bool hasEllipsis() const { return ellipsis != std::string::npos; }
  std::string labels(size_t hiddenAxes) const {
    std::string all = letters;
    for (size_t i = 1; i <= hiddenAxes; ++i) all.insert(ellipsis, 1, static_cast<char>(i));
    return all;
  }

  std::string letters;
  size_t ellipsis;
};

/// What NumPy implies without an arrow: the letters that occur once, in order.
std::string impliedEinsumOutput(const std::string& left) {
  std::string output(kEinsumEllipsis);
  for (char label = 'A'; label <= 'z'; ++label) {
    if (std::ranges::count(left, label) == 1) output += label;
  }
  return output;
}

}  // namespace

std::optional<EinsumEquation> EinsumEquation::parse(
    std::string_view equation, const std::vector<std::optional<size_t>>& ranks) {
  if (ranks.size() > kMaxOperands) {
    fail(ErrorCode::Memory, ranks.size(), " operands are past the limit of ", kMaxOperands);
  }
  std::string compact(equation);
  std::erase(compact, ' ');
  const size_t arrow = compact.find("->");
  const std::string left = compact.substr(0, arrow);
  const auto terms = static_cast<size_t>(std::ranges::count(left, ',')) + 1;
  if (terms != ranks.size()) {
    fail(ErrorCode::Value, "the equation has ", terms, " terms, for ", ranks.size(), " operands");
  }

  EinsumEquation parsed;
  size_t mostHidden = 0;
  bool isKnown = true;
  for (size_t i = 0, start = 0; i < terms; ++i) {
    const std::string_view written =
        std::string_view(left).substr(start, left.find(',', start) - start);
    start += written.size() + 1;
    const EinsumTerm term(written);
    const size_t rank = ranks[i].value_or(term.letters.size());
    if (term.hasEllipsis() ? rank < term.letters.size() : rank != term.letters.size()) {
      fail(ErrorCode::Shape, "the term '", written, "' does not fit operand ", i, ", of rank ",
           rank);
    }
    isKnown = isKnown && (ranks[i] || !term.hasEllipsis());
    mostHidden = std::max(mostHidden, rank - term.letters.size());
    parsed.inputs.push_back(term.labels(rank - term.letters.size()));
  }

  const EinsumTerm result(arrow == std::string::npos ? impliedEinsumOutput(left)
                                                     : compact.substr(arrow + 2));
  for (const char label : result.letters) {
    if (std::ranges::count(result.letters, label) > 1 || left.find(label) == std::string::npos) {
      fail(ErrorCode::Value, "the output's '", label, "' must occur once there, and in an operand");
    }
  }
  if (mostHidden > 0 && !result.hasEllipsis()) {
    fail(ErrorCode::Value, "the output needs a '...' too");
  }
  if (!isKnown) return std::nullopt;
  parsed.output = result.labels(mostHidden);
  return parsed;
}

}  // namespace stridewise
