#include <memory>
#include <vector>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/elementwise/light_steps.h"
#include "ops/elementwise/block_program.h"
#include "ops/elementwise/block_reader.h"
#include "parallel/parallel.h"

namespace stridewise {
namespace {

constexpr Index kMostCellsInPiece = 2048;

/// Whether `input` runs across the result's rows. The copy kernels, which work in tiles and
/// vectors, then bring it into the result sooner than a gather, and the program runs in place.
bool isWorthCopyingFirst(const Tensor& input, const Tensor& result) {
  constexpr Index kFewestElements = 1024;
  if (result.size() < kFewestElements || input.dtype() != result.dtype() ||
      input.shape() != result.shape()) {
    return false;
  }
  for (size_t axis = 0; axis < result.rank(); ++axis) {
    if (result.stride(axis) != 1 || result.dim(axis) == 1) continue;
    return input.stride(axis) != 0 && input.stride(axis) != 1;
  }
  return false;
}

}  // namespace

static_assert(BlockProgram::kMaxWalkedInputs + 1 == Walk::kMaxOperands);

/// One run. All that is the same for every block is settled first, in a list of calls.
class BlockProgram::Execution {
 public:
  Execution(const BlockProgram& program, Inputs inputs, const Tensor& result)
      : walk_(result.shape(), {&result}), resultSize_(result.itemSize()) {
    SmallVector<size_t, kMaxWalkedInputs> itemSizes;
    size_t widest = 1;
    for (const Step& step : program.steps_) {
      widest = std::max(widest, itemSize(step.kernel.result));
      if (step.action != Action::Read || inputs[step.a].size() == 1) continue;
      walk_.add(inputs[step.a]);
      itemSizes.push_back(inputs[step.a].itemSize());
    }
    const Block block(walk_, itemSizes.size() + 1, program.slotCount_ > 0);
    cells_ = block.cells.size;
    cellSize_ = block.cellSize;
    cellsPerBlock_ = block.cellsPerBlock;
    lines_ = walk_.takeInner();
    for (const size_t size : itemSizes) readers_.push_back({block, readers_.size() + 1, size});
    listCalls(program, inputs, program.slotCount_ > 0 ? block.capacity() * widest : 0);
  }

  /// A piece is a line of cells, or part of a long one.
  Index pieceCount() const { return walk_.size() * lines_.size * piecesInLine(); }
  Index pieceElements() const { return std::min(cells_, cellsPerPiece()) * cellSize_; }

  /// Allocates nothing.
  void run(Index begin, Index end) {
    const Index inLine = piecesInLine();
    const Index inPlane = inLine * lines_.size;
    Index line = begin % inPlane / inLine;
    Index piece = begin % inLine;
    walk_.forEach(begin / inPlane, ceilDiv(end, inPlane), [&](const Walk::Pointers& at) {
      for (; line < lines_.size && begin < end; ++line, piece = 0) {
        const Index last = piece + std::min(inLine - piece, end - begin);
        runLine(at, line, piece * cellsPerPiece(),
                last == inLine ? cells_ : last * cellsPerPiece());
        begin += last - piece;
      }
      line = 0;
    });
  }

 private:
  struct Call {
    const kernels::RowKernel* kernel;
    kernels::RowInputs in;
    /// Null for the last call, which writes the result.
    std::byte* out;
    /// Whether the result is one value, of which a group is enough.
    bool repeats;
    /// How it takes the result of the call before straight from registers, if it can.
    kernels::LightOp continues = kernels::LightOp::None;
    /// Whether that result is then its second argument.
    bool isSwapped = false;
  };

  /// An argument that moves with the block.
  struct Feed {
    BlockReader* reader;
    const std::byte** argument;
  };

  /// A block that needs no scratch may be of any length.
  Index cellsPerPiece() const { return std::min(cellsPerBlock_, kMostCellsInPiece); }
  Index piecesInLine() const { return ceilDiv(cells_, cellsPerPiece()); }

  void listCalls(const BlockProgram& program, Inputs inputs, size_t slotBytes) {
    struct Source {
      kernels::Stream stream;
      BlockReader* reader = nullptr;
    };
    const auto& steps = program.steps_;
    scratch_ = Storage(program.slotCount_ * slotBytes + steps.size() * kernels::kMaxGroupBytes);
    std::byte* const groups = scratch_.data() + program.slotCount_ * slotBytes;
    SmallVector<Source, 8> sources(steps.size());
    BlockReader* reader = readers_.data();
    // Feeds point into the calls.
    calls_.reserve(steps.size());
    joined_.reserve(steps.size());
    std::optional<size_t> previous;
    for (size_t i = 0; i < steps.size(); ++i) {
      const Step& step = steps[i];
      if (step.action != Action::Read) {
        std::byte* const slot =
            i + 1 < steps.size() ? scratch_.data() + step.slot * slotBytes : nullptr;
        calls_.push_back({&step.kernel, {{}, {}, step.alpha, step.beta}, slot, slot != nullptr});
        Call& call = calls_.back();
        const auto connect = [&](kernels::Stream& argument, const Source& source) {
          argument = source.stream;
          call.repeats = call.repeats && argument.repeats();
          if (source.reader != nullptr) feeds_.push_back({source.reader, &argument.data});
        };
        connect(call.in.a, sources[step.a]);
        if (step.b) connect(call.in.b, sources[*step.b]);
        sources[i].stream = {slot, call.repeats ? 0 : 1};
        if (previous && steps[*previous].lastReader == i) join(step, *previous);
        // A later call's result may take the slot of a group that this one reads for every batch.
        const auto isGroupInSlot = [&](size_t source) {
          return steps[source].action != Action::Read && sources[source].stream.repeats();
        };
        const bool mayContinue = step.kernel.light != kernels::LightOp::None && !call.repeats &&
                                 !isGroupInSlot(step.a) && !(step.b && isGroupInSlot(*step.b));
        previous = mayContinue ? std::optional(i) : std::nullopt;
      } else if (const Tensor& input = inputs[step.a]; input.size() == 1) {
        sources[i].stream = kernels::repeated(groups + i * kernels::kMaxGroupBytes, input.bytes(),
                                              input.itemSize());
      } else {
        sources[i] = {{nullptr, reader->repeats() ? 0 : 1}, reader};
        ++reader;
      }
    }
  }

  /// Lets the last call continue the one before it, whose result no later step reads.
  void join(const Step& step, size_t previous) {
    using kernels::LightOp;
    Call& call = calls_.back();
    const LightOp op = call.kernel->light;
    call.isSwapped = step.a != previous;
    if (step.b != previous) {
      call.continues = op;
    } else if (call.isSwapped) {
      call.continues = kernels::withOperandsSwapped(op);
    } else if (op == LightOp::Mul) {
      call.continues = LightOp::Square;
    }
  }

  [[gnu::noinline]] void runLine(const Walk::Pointers& at, Index line, Index start, Index end) {
    for (size_t i = 0; i < readers_.size(); ++i) {
      readers_[i].seek(at[i + 1], line * lines_.stride[i + 1]);
    }
    std::byte* result =
        advanceBytes(at[0], line * lines_.stride[0] + start * cellSize_, resultSize_);
    while (start < end) {
      const Index cells = std::min(cellsPerBlock_, end - start);
      runBlock(result, start, cells * cellSize_);
      result = advanceBytes(result, cells * cellSize_, resultSize_);
      start += cells;
    }
  }

  // Not inlined, since an engine optimises only calls that have yet to start.
  [[gnu::noinline]] void runBlock(std::byte* result, Index start, Index count) {
    for (const Feed& feed : feeds_) *feed.argument = feed.reader->read(start, count);
    const Index batched = count - count % kernels::kLightBatch;
    for (const Call* call = calls_.begin(); call != calls_.end();) {
      const Call* end = call + 1;
      while (end != calls_.end() && end->continues != kernels::LightOp::None) ++end;
      const Index done = end - call > 1 ? batched : 0;
      if (done > 0) runJoined({call, end}, result, done);
      for (; done < count && call != end; ++call) runCall(*call, result, done, count);
      call = end;
    }
  }

  void runJoined(std::span<const Call> calls, std::byte* result, Index count) {
    joined_.clear();
    joined_.push_back({calls[0].kernel->light, calls[0].in.b});
    for (const Call& call : calls.subspan(1)) {
      joined_.push_back({call.continues, call.isSwapped ? call.in.a : call.in.b});
    }
    kernels::runLightSteps(calls.back().out != nullptr ? calls.back().out : result, calls[0].in.a,
                           joined_, count);
  }

  /// Only float32 calls start after `done` elements.
  [[gnu::always_inline]] static void runCall(const Call& call, std::byte* result, Index done,
                                             Index count) {
    std::byte* const out = call.out != nullptr ? call.out : result;
    const Index length = call.repeats ? kernels::kGroup : count;
    if (const size_t skipped = done * sizeof(float); skipped > 0) {
      call.kernel->run(out + skipped, {call.in.a.skipping(skipped), call.in.b.skipping(skipped)},
                       count - done);
    } else if (call.kernel->loop != nullptr) {
      call.kernel->run(out, call.in, length);
    } else if (out != call.in.a.data) {
      kernels::convertRow(call.kernel->result, out, call.kernel->a, call.in.a.data,
                          call.in.a.stride, length);
    }
  }

  Walk walk_;
  /// The axis outside the cells, which is looped over here since a step of the walk costs more.
  Walk::Axis lines_;
  Index cells_;
  Index cellSize_;
  Index cellsPerBlock_;
  size_t resultSize_;
  SmallVector<BlockReader, 3> readers_;
  SmallVector<Call, 6> calls_;
  SmallVector<Feed, 4> feeds_;
  SmallVector<kernels::LightStep, 8> joined_;
  Storage scratch_;
};

void BlockProgram::run(Inputs inputs, const Tensor& result) const {
  if (result.size() == 0) return;
  SmallVector<const Tensor*, 4> pointers;
  const Tensor** transposed = nullptr;
  bool isInPlace = false;
  pointers.reserve(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    pointers.push_back(inputs.has(i) ? &inputs[i] : nullptr);
    if (!inputs.has(i)) continue;
    isInPlace = isInPlace || inputs[i].storage() == result.storage();
    if (isWorthCopyingFirst(inputs[i], result)) transposed = &pointers.back();
  }
  if (transposed != nullptr && !isInPlace) {
    kernels::copyInto(result, **transposed);
    *transposed = &result;
  }
  Execution own(*this, pointers, result);
  int64_t cost = 0;
  for (const Step& step : steps_) cost += step.action == Action::Apply ? step.kernel.cost() : 2;
  if (!isWorthSharing(cost * result.size())) return own.run(0, own.pieceCount());
  std::vector<std::unique_ptr<Execution>> others(threadCount() - 1);
  for (auto& other : others) other = std::make_unique<Execution>(*this, pointers, result);
  parallelFor(own.pieceCount(), cost * own.pieceElements(),
              [&](Index begin, Index end, int thread) {
                (thread == 0 ? own : *others[thread - 1]).run(begin, end);
              });
}

}  // namespace stridewise
