#include "ops/block_program.h"

#include "kernels/convert.h"
#include "ops/block_reader.h"

namespace stridewise {

static_assert(BlockProgram::kMaxWalkedInputs + 1 == Walk::kMaxOperands);

BlockProgram::Value BlockProgram::add(const Step& step) {
  steps_.push_back(step);
  return {steps_.size() - 1, step.kernel.result};
}

BlockProgram::Value BlockProgram::input(size_t position, DType dtype) {
  return add({Action::Read, {nullptr, dtype, dtype, dtype}, position});
}

BlockProgram::Value BlockProgram::addConversion(Value x, DType dtype) {
  return add({Action::Convert, {nullptr, x.dtype, x.dtype, dtype}, x.step});
}

BlockProgram::Value BlockProgram::convert(Value x, DType dtype) {
  return x.dtype == dtype ? x : addConversion(x, dtype);
}

BlockProgram::Value BlockProgram::apply(const kernels::RowKernel& kernel, Value a,
                                        std::optional<Value> b, float alpha, float beta) {
  Step step{Action::Apply, kernel, convert(a, kernel.a).step, std::nullopt, alpha, beta};
  if (b) step.b = convert(*b, kernel.b).step;
  return add(step);
}

void BlockProgram::finish(Value result) {
  // The last step is the one that writes the result.
  if (result.step + 1 != steps_.size() || steps_.back().action == Action::Read) {
    addConversion(result, result.dtype);
  }
  // From the end, a value holds a slot from its last reader back to the step that makes it.
  constexpr size_t kUnread = SIZE_MAX;
  for (Step& step : steps_) step.slot = kUnread;
  SmallVector<size_t, 6> vacant;
  const auto reserve = [&](Step& step) {
    if (step.action == Action::Read || step.slot != kUnread) return;
    if (vacant.empty()) vacant.push_back(slotCount_++);
    step.slot = vacant.back();
    vacant.pop_back();
  };
  for (size_t i = steps_.size(); i-- > 0;) {
    Step& step = steps_[i];
    if (step.action == Action::Read) continue;
    const bool isLast = i + 1 == steps_.size();
    if (!isLast) reserve(step);
    reserve(steps_[step.a]);
    if (step.b) reserve(steps_[*step.b]);
    if (!isLast) vacant.push_back(step.slot);
  }
}

/// The state of one run.
class BlockProgram::Execution {
 public:
  Execution(const BlockProgram& program, Inputs inputs, const Tensor& result)
      : steps_(program.steps_), walk_(result.shape(), {&result}), streams_(steps_.size()) {
    size_t widest = 1;
    size_t scalarCount = 0;
    for (size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      widest = std::max(widest, itemSize(step.kernel.result));
      if (step.action != Action::Read) continue;
      if (inputs[step.a].size() == 1) {
        ++scalarCount;
      } else {
        walk_.add(inputs[step.a]);
        readers_.push_back({i, BlockReader(readers_.size() + 1, inputs[step.a].itemSize())});
      }
    }
    block_ = Block::takeFrom(walk_, readers_.size() + 1);
    slotBytes_ =
        static_cast<size_t>(ceilDiv(block_.capacity(), kernels::kGroup)) * kernels::kGroup * widest;

    size_t bytes = program.slotCount_ * slotBytes_ + scalarCount * kernels::kMaxGroupBytes;
    for (auto& [step, reader] : readers_) bytes += reader.plan(block_);
    scratch_ = Storage(bytes);
    std::byte* next = scratch_.data() + program.slotCount_ * slotBytes_;
    for (auto& [step, reader] : readers_) next = reader.claim(block_, next);
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].action != Action::Read || inputs[steps_[i].a].size() != 1) continue;
      const Tensor& scalar = inputs[steps_[i].a];
      streams_[i] = kernels::repeated(next, scalar.bytes(), scalar.itemSize());
      next += kernels::kMaxGroupBytes;
    }
  }

  void run() {
    walk_.forEach([&](const Walk::Pointers& at) {
      for (Index start = 0; start < block_.outer.size;) {
        const Index cells = std::min(block_.cellsPerBlock, block_.outer.size - start);
        runBlock(at, start, cells * block_.cellSize);
        start += cells;
      }
    });
  }

 private:
  struct StepReader {
    size_t step;
    BlockReader reader;
  };

  // Not inlined, since an engine optimises only calls that have yet to start.
  [[gnu::noinline]] void runBlock(const Walk::Pointers& at, Index start, Index count) {
    for (auto& [step, reader] : readers_) streams_[step] = reader.read(at, start, count);
    kernels::Stream* stream = streams_.data();
    for (const Step& step : steps_) {
      if (step.action != Action::Read) {
        const kernels::RowInputs in{streams_[step.a],
                                    step.b ? streams_[*step.b] : kernels::Stream(), step.alpha,
                                    step.beta};
        if (&step == &steps_.back()) {
          compute(step, advanceBytes(at[0], start * block_.cellSize, itemSize(step.kernel.result)),
                  in, count);
          return;
        }
        std::byte* const slot = scratch_.data() + step.slot * slotBytes_;
        *stream = {slot, in.a.repeats && (!step.b || in.b.repeats)};
        compute(step, slot, in, stream->repeats ? kernels::kGroup : count);
      }
      ++stream;
    }
  }

  static void compute(const Step& step, std::byte* out, const kernels::RowInputs& in, Index count) {
    if (step.action == Action::Apply) {
      step.kernel.run(out, in, count);
    } else if (out != in.a.data) {
      kernels::convertRow(step.kernel.result, out, step.kernel.a, in.a.data, in.a.repeats ? 0 : 1,
                          count);
    }
  }

  const SmallVector<Step, 6>& steps_;
  Walk walk_;
  Block block_;
  SmallVector<StepReader, 3> readers_;
  SmallVector<kernels::Stream, 8> streams_;
  Storage scratch_;
  size_t slotBytes_ = 0;
};

void BlockProgram::run(Inputs inputs, const Tensor& result) const {
  if (result.size() > 0) Execution(*this, inputs, result).run();
}

}  // namespace stridewise
