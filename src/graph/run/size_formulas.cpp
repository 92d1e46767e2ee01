#include "graph/run/size_formulas.h"

#include <algorithm>
#include <unordered_map>

#include "kernels/copy/convert.h"
#include "shape/expression.h"

namespace stridewise {
namespace {

/// An axis of an input whose size is one name or symbol.
struct SizeSource {
  Dim size;
  ValueId input;
  size_t axis;

  const Atom* atom() const { return size.expression()->terms[0].factors[0].get(); }
};

using SizeSources = SmallVector<SizeSource, 2>;

/// A small integer tensor, as formulas in the sizes of its inputs: one for each source.
struct SizeFormulas {
  static constexpr std::string_view kName = "Shape";
  static constexpr OpTraits kTraits{.checksItself = true};
  Type type;
  std::shared_ptr<const Dims> elements;
  SizeSources sources;

  Types infer(Operands /*in*/) const { return {type}; }

  void run(Inputs in, Outputs& out) const {
    SmallVector<BoundAtom, 4> bound;
    for (const SizeSource& source : sources)
      bound.push_back({source.atom(), in[bound.size()].dim(source.axis)});
    const Tensor result = Tensor::empty(DType::Int64, type.extents());
    auto* element = result.data<int64_t>();
    for (const Dim& formula : *elements)
      *element++ = evaluateDim(formula, {bound.data(), bound.size()}).value_or(0);
    out.set(0, kernels::converted(result, type.dtype));
  }
};

using SourcesByHash = std::unordered_map<uint64_t, SizeSource>;

/// Adds the source of each name and symbol in `formula`, and says whether all have one.
bool findSources(const Dim& formula, const SourcesByHash& all, SizeSources& found) {
  for (const Term& term : termsOf(formula)) {
    for (const auto& atom : term.factors) {
      if (atom->kind > Atom::Kind::Symbol) {
        if (findSources(atom->left, all, found) && findSources(atom->right, all, found)) continue;
        return false;
      }
      const Dim size = dimOf(*atom);
      const auto source = all.find(hashOf(size));
      if (source == all.end() || source->second.size != size) return false;
      if (std::ranges::count(found, size, &SizeSource::size) == 0) found.push_back(source->second);
    }
  }
  return true;
}

}  // namespace

void evaluateSizesDirectly(Program& program) {
  SourcesByHash all;
  for (const ValueId id : program.inputs) {
    const Type& type = program.values[id].type;
    // One that has lost its name stands in for a default, and is not fed.
    if (type.isContainer() || program.values[id].name.empty()) continue;
    for (size_t axis = 0; axis < type.rank(); ++axis) {
      const Dim& size = type.dims[axis];
      if (soleAtom(size, Atom::Kind::Name) == nullptr &&
          soleAtom(size, Atom::Kind::Symbol) == nullptr)
        continue;
      all.try_emplace(hashOf(size), SizeSource{size, id, axis});
    }
  }
  for (Node& node : program.nodes) {
    const Value* result = node.outputs.size() == 1 ? &program.values[node.outputs[0]] : nullptr;
    if (result == nullptr || !result->contents) continue;
    SizeSources sources;
    if (!std::ranges::all_of(*result->contents, [&](const Dim& formula) {
          return findSources(formula, all, sources);
        })) {
      continue;
    }
    node.inputs.clear();
    for (const SizeSource& source : sources) node.inputs.push_back(source.input);
    node.op = SizeFormulas{result->type, result->contents, std::move(sources)};
  }
  removeDeadNodes(program);
}

}  // namespace stridewise
