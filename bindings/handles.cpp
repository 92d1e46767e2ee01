#include "handles.h"

#include <emscripten/bind.h>

#include <algorithm>
#include <vector>

#include "kernels/copy/copy.h"

namespace stridewise::bindings {
namespace {

// Handles count from 1, so that 0 can mean "none" on both sides.
std::vector<Object> objects;
Handle firstFree = 0;
size_t liveObjects = 0;
size_t liveTensors = 0;

bool isLive(Handle handle) {
  return handle - 1 < objects.size() && !std::holds_alternative<FreeSlot>(objects[handle - 1]);
}

void release(Handle handle) {
  if (!isLive(handle)) return;
  Object& object = objects[handle - 1];
  if (std::holds_alternative<Tensor>(object)) --liveTensors;
  --liveObjects;
  object.emplace<FreeSlot>(FreeSlot{std::exchange(firstFree, handle)});
}

Object& claimSlot(Reply& reply) {
  reserveHandles(1, reply);
  if (firstFree == 0) {
    objects.emplace_back(FreeSlot{0});
    firstFree = objects.size();
  }
  reply.number(firstFree);
  Object& slot = objects[firstFree - 1];
  firstFree = std::get_if<FreeSlot>(&slot)->next;
  ++liveObjects;
  return slot;
}

Object& objectAt(MessageReader& request) {
  const auto handle = request.next<Handle>();
  if (!isLive(handle)) fail(ErrorCode::State, "an argument was used after it was disposed");
  return objects[handle - 1];
}

size_t countTensors() { return liveTensors; }

size_t countGraphs() {
  return static_cast<size_t>(std::ranges::count_if(objects, [](const Object& object) {
    return std::holds_alternative<std::shared_ptr<Graph>>(object);
  }));
}

}  // namespace

void reserveHandles(size_t count, Reply& reply) {
  reply.reserve(count);
  if (liveObjects + count > objects.capacity()) objects.reserve(2 * liveObjects + count);
}

void handOver(Object object, Reply& reply) {
  const Object& slot = claimSlot(reply) = std::move(object);
  if (std::holds_alternative<Tensor>(slot)) ++liveTensors;
}

void handOver(Tensor&& tensor, Reply& reply) {
  claimSlot(reply).emplace<Tensor>(std::move(tensor));
  ++liveTensors;
}

const Object& peekObject(MessageReader& request) { return objectAt(request); }

const Object& readObject(MessageReader& request) {
  Object& object = objectAt(request);
  if (Tensor* tensor = std::get_if<Tensor>(&object); tensor && tensor->storage().usedBytes() != 0) {
    *tensor = kernels::copyOf(*tensor);
  }
  return object;
}

const Tensor& requireTensor(const Object& object) {
  const Tensor* tensor = std::get_if<Tensor>(&object);
  if (tensor == nullptr) {
    fail(ErrorCode::Value,
         "a symbolic value has no elements to read or assign; return it from the graph's function, "
         "and read the result of run()");
  }
  return *tensor;
}

EMSCRIPTEN_BINDINGS(handles) {
  emscripten::function("release", release);
  emscripten::function("liveTensors", countTensors);
  emscripten::function("liveGraphs", countGraphs);
  emscripten::function("liveBytes", Storage::liveBytes);
}

}  // namespace stridewise::bindings
