#include "onnx/import/node_order.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "onnx/format/limits.h"
#include "onnx/format/schema.h"
#include "onnx/format/wire.h"

namespace stridewise::onnx {
namespace {

using Names = std::vector<std::string_view>;

Names namesAt(std::string_view graph, uint32_t tag, uint32_t nameTag) {
  Names names = bytesOfFields(graph, tag);
  for (std::string_view& name : names) name = bytesOfField(name, nameTag);
  return names;
}

class NodeSorter {
 public:
  NodeSorter(const Names& encoded, const Names& outputs, size_t depth) {
    checkSubgraphDepth(depth);
    if (encoded.size() > kMaxNodes) {
      fail(ErrorCode::Memory, "the model has more nodes than the limit of ", kMaxNodes);
    }
    entries_.reserve(encoded.size());
    for (const std::string_view message : encoded) add(NodeMessage(message), depth);
    for (size_t index = 0; index < entries_.size(); ++index) placeAfterItsSources(index);
    for (const std::string_view name : outputs) need(name);
    for (size_t i = order_.size(); i-- > 0;) {
      const Entry& entry = entries_[order_[i]];
      for (size_t k = 0; entry.isNeeded && k < entry.reads.size(); ++k) need(entry.reads[k]);
    }
  }

  std::vector<NodeMessage> takeNeeded() {
    std::vector<NodeMessage> nodes;
    for (const size_t index : order_) {
      if (entries_[index].isNeeded) nodes.push_back(std::move(entries_[index].node));
    }
    return nodes;
  }

 private:
  struct Entry {
    NodeMessage node;
    /// Its inputs, and what its subgraphs take from around them.
    Names reads;
    size_t readsVisited = 0;
    bool isWaiting = false;
    bool isPlaced = false;
    bool isNeeded = false;
  };

  void add(NodeMessage node, size_t depth) {
    for (const std::string_view name : node.outputs) {
      if (!name.empty() && !producers_.emplace(name, entries_.size()).second) {
        fail(ErrorCode::Model, node.opType, " node '", node.name, "': the value '", name,
             "' is defined twice");
      }
    }
    Names reads = node.inputs;
    for (const Attribute& attribute : node.attributes) {
      if (attribute.isGraph()) addOuterNames(attribute.graphMessage(), depth + 1, reads);
    }
    entries_.push_back({std::move(node), std::move(reads)});
  }

  static void addOuterNames(std::string_view graph, size_t depth, Names& reads) {
    NodeSorter inner(bytesOfFields(graph, schema::graph::kNode), outputNamesOf(graph), depth);
    for (const Names& own : {namesAt(graph, schema::graph::kInput, schema::value_info::kName),
                             namesAt(graph, schema::graph::kInitializer, schema::tensor::kName)}) {
      for (const std::string_view name : own) inner.undefined_.erase(name);
    }
    for (const auto& [name, unused] : inner.undefined_) reads.push_back(name);
  }

  /// Depth first, with a stack of its own, since a chain may be very long.
  void placeAfterItsSources(size_t first) {
    for (std::vector<size_t> waiting{first}; !waiting.empty() && !entries_[first].isPlaced;) {
      Entry& entry = entries_[waiting.back()];
      entry.isWaiting = entry.readsVisited < entry.reads.size();
      if (!entry.isWaiting) {
        entry.isPlaced = true;
        order_.push_back(waiting.back());
        waiting.pop_back();
        continue;
      }
      const auto source = producers_.find(entry.reads[entry.readsVisited++]);
      if (source == producers_.end() || entries_[source->second].isPlaced) continue;
      if (entries_[source->second].isWaiting) {
        fail(ErrorCode::Model, entry.node.opType, " node '", entry.node.name,
             "': the graph has a cycle through '", source->first, "'");
      }
      waiting.push_back(source->second);
    }
  }

  void need(std::string_view name) {
    if (const auto source = producers_.find(name); source != producers_.end()) {
      entries_[source->second].isNeeded = true;
    } else if (!name.empty()) {
      undefined_.emplace(name, 0);
    }
  }

  std::vector<Entry> entries_;
  std::map<std::string_view, size_t> producers_;
  /// The names that are needed and that no node gives.
  std::map<std::string_view, size_t> undefined_;
  std::vector<size_t> order_;
};

}  // namespace

std::vector<NodeMessage> orderNodes(const Names& encoded, const Names& outputs, size_t depth) {
  return NodeSorter(encoded, outputs, depth).takeNeeded();
}

Names outputNamesOf(std::string_view graph) {
  return namesAt(graph, schema::graph::kOutput, schema::value_info::kName);
}

void checkSubgraphDepth(size_t depth) {
  if (depth > kMaxSubgraphDepth) {
    fail(ErrorCode::Memory, "subgraphs nest deeper than the limit of ", kMaxSubgraphDepth);
  }
}

}  // namespace stridewise::onnx
