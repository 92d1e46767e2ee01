#include "parallel/pool.h"

namespace stridewise::host {

void startWorker(int /*thread*/) {}
void stopWorkers() {}

}  // namespace stridewise::host
