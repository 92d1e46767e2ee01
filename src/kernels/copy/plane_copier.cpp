#include "kernels/copy/plane_copier.h"

#include <algorithm>
#include <cstdlib>

#include "tensor/tensor.h"

namespace stridewise::kernels {
namespace {

constexpr Index kShuffleBytes = 16;
constexpr auto kShuffleWindows = static_cast<Index>(ByteShuffle::kMaxWindows);
/// Fewer elements do not repay a shuffle's table.
constexpr Index kFewestToShuffle = 64;

CopyTile partOf(const CopyTile& tile, size_t width, Index row, Index column) {
  const auto [to, from, rows, columns] = tile;
  return {advanceBytes(to, row * rows.to + column * columns.to, width),
          advanceBytes(from, row * rows.from + column * columns.from, width),
          {rows.size - row, rows.to, rows.from},
          {columns.size - column, columns.to, columns.from}};
}

/// A stride that is used at most once may wrap.
Index bytesOf(Index elements, size_t width) {
  return static_cast<Index>(static_cast<size_t>(elements) * width);
}

}  // namespace

PlaneCopier::PlaneCopier(size_t width, CopyAxis rows, CopyAxis columns)
    : width_(width),
      lanes_(kShuffleBytes / static_cast<Index>(width)),
      rows_(rows),
      columns_(columns),
      method_(chooseMethod()) {
  chooseTiles();
}

PlaneCopier::Method PlaneCopier::chooseMethod() {
  if (columns_.to != 1) return Method::Elements;
  const bool isLarge = rows_.size * columns_.size >= kFewestToShuffle;
  const bool isWide = columns_.size >= lanes_;
  if (isWide && columns_.from == 1) return Method::Rows;
  if (isWide && columns_.from == 0) return Method::Fill;
  if (isWide && rows_.from == 1 && rows_.size >= lanes_) return Method::Transpose;
  if (width_ == 4 && rows_.from == 1) {
    if (isWide && rows_.size == 3 && columns_.from > 0) return Method::SplitThree;
    if (columns_.size == 3 && rows_.to == 3) return Method::MergeThree;
  }
  if (isLarge && rows_.to == columns_.size) {
    if (columns_.size <= lanes_ && planPicking(rows_, columns_)) return Method::PickPixels;
    if (planInterleaving()) return Method::Interleave;
  }
  if (columns_.from == 1) return Method::Rows;
  if (isLarge && isWide && planPicking(columns_, {})) return Method::PickColumns;
  return Method::Elements;
}

void PlaneCopier::chooseTiles() {
  const Index area = kCopyTileBytes / static_cast<Index>(width_);
  const bool rowsShareLines = rows_.size > 1 && std::abs(rows_.from) < std::abs(columns_.from);
  if (method_ == Method::Rows || method_ == Method::Fill) {
    tileColumns_ = columns_.size;
  } else if (rowsShareLines) {
    constexpr Index kSquareSide = 64;
    tileColumns_ = std::max(kSquareSide, area / rows_.size / lanes_ * lanes_);
  } else {
    tileColumns_ = area;
  }
  tileColumns_ = std::min(tileColumns_, columns_.size);
  tileRows_ = std::max<Index>(1, area / tileColumns_);
  if (rowsShareLines) tileRows_ = ceilDiv(tileRows_, 4 * lanes_) * 4 * lanes_;
}

bool PlaneCopier::planPicking(CopyAxis pixels, CopyAxis channels) {
  const Index farthest = kShuffleWindows * lanes_;
  if (pixels.from == 0 || std::abs(pixels.from) > farthest || std::abs(channels.from) > farthest) {
    return false;
  }
  const Index channelSpan = std::abs(channels.from) * (channels.size - 1) + 1;
  const auto spanOf = [&](Index count) {
    return std::abs(pixels.from) * (count - 1) + channelSpan;
  };
  group_ = lanes_ / channels.size;
  const Index span = spanOf(group_);
  const Index windowCount = ceilDiv(span, lanes_);
  if (windowCount > kShuffleWindows || windowCount >= group_ * channels.size) return false;
  reach_ = group_;
  while (reach_ * channels.size < lanes_ || spanOf(reach_) < lanes_) ++reach_;

  std::array<Index, kShuffleBytes> elements{};
  size_t count = 0;
  for (Index pixel = 0; pixel < group_; ++pixel) {
    for (Index channel = 0; channel < channels.size; ++channel) {
      elements[count++] = bytesOf(pixel * pixels.from + channel * channels.from, width_);
    }
  }
  // Windows stay inside the group, or reach out only towards the pixels that follow it.
  const Index lowest = *std::min_element(elements.begin(), elements.begin() + count);
  std::array<Index, kShuffleWindows> windows{};
  for (Index i = 0; i < windowCount; ++i) {
    const bool reachesUp = span < lanes_ && pixels.from > 0;
    windows[i] = lowest + (reachesUp ? 0 : bytesOf(std::min(i * lanes_, span - lanes_), width_));
  }
  shuffles_[0] = {width_, std::span(elements).first(count), std::span(windows).first(windowCount)};
  return true;
}

bool PlaneCopier::planInterleaving() {
  const Index channels = columns_.size;
  if (rows_.from != 1 || channels > kShuffleWindows || channels >= lanes_) return false;
  std::array<Index, kShuffleWindows> planes{};
  for (Index i = 0; i < channels; ++i) planes[i] = bytesOf(i * columns_.from, width_);
  for (Index vector = 0; vector < channels; ++vector) {
    std::array<Index, kShuffleBytes> elements{};
    for (Index lane = 0; lane < lanes_; ++lane) {
      const Index position = vector * lanes_ + lane;
      elements[lane] = bytesOf(position / channels + position % channels * columns_.from, width_);
    }
    shuffles_[vector] = {width_, std::span(elements).first(lanes_),
                         std::span(planes).first(channels)};
  }
  return true;
}

void PlaneCopier::operator()(std::byte* to, const std::byte* from) const {
  const CopyTile plane{to, from, rows_, columns_};
  if (rows_.size <= tileRows_ && columns_.size <= tileColumns_) return copy(plane);
  for (Index row = 0, height = 0; row < rows_.size; row += height) {
    height = std::min(tileRows_, rows_.size - row);
    for (Index column = 0, length = 0; column < columns_.size; column += length) {
      length = std::min(tileColumns_, columns_.size - column);
      CopyTile tile = partOf(plane, width_, row, column);
      tile.rows.size = height;
      tile.columns.size = length;
      copy(tile);
    }
  }
}

void PlaneCopier::copy(const CopyTile& tile) const {
  Index doneRows = 0;
  Index doneColumns = 0;
  switch (method_) {
    case Method::Rows:
      return copyRows(width_, tile);
    case Method::Fill:
      return fillRows(width_, tile);
    case Method::Transpose:
      if (std::min(tile.rows.size, tile.columns.size) < lanes_) break;
      return copyTransposed(width_, tile);
    case Method::SplitThree:
      doneColumns = splitThreeChannels(tile);
      break;
    case Method::MergeThree:
      doneRows = mergeThreeChannels(tile);
      break;
    case Method::PickPixels:
      doneRows = pick(tile, {}, tile.rows);
      break;
    case Method::PickColumns:
      doneColumns = pick(tile, tile.rows, tile.columns);
      break;
    case Method::Interleave:
      doneRows = interleave(tile);
      break;
    case Method::Elements:
      break;
  }
  if (doneRows < tile.rows.size && doneColumns < tile.columns.size) {
    copyElements(width_, partOf(tile, width_, doneRows, doneColumns));
  }
}

/// Gives the count of pixels that it copied in each line.
Index PlaneCopier::pick(const CopyTile& tile, CopyAxis lines, CopyAxis pixels) const {
  if (pixels.size < reach_) return 0;
  const ByteShuffle::Repeat outer{lines.size, bytesOf(lines.to, width_),
                                  bytesOf(lines.from, width_)};
  const Index groups = (pixels.size - reach_) / group_ + 1;
  shuffles_[0].apply(
      tile.to, tile.from, outer,
      {groups, bytesOf(group_ * pixels.to, width_), bytesOf(group_ * pixels.from, width_)});
  if (reach_ > group_ || groups * group_ == pixels.size) return groups * group_;
  const Index last = pixels.size - group_;
  shuffles_[0].apply(advanceBytes(tile.to, last * pixels.to, width_),
                     advanceBytes(tile.from, last * pixels.from, width_), outer, {1, 0, 0});
  return pixels.size;
}

Index PlaneCopier::interleave(const CopyTile& tile) const {
  const Index groups = tile.rows.size / lanes_;
  for (Index vector = 0; groups > 0 && vector < columns_.size; ++vector) {
    shuffles_[vector].apply(tile.to + vector * kShuffleBytes, tile.from, {1, 0, 0},
                            {groups, columns_.size * kShuffleBytes, kShuffleBytes});
  }
  return groups * lanes_;
}

}  // namespace stridewise::kernels
