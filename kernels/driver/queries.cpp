// What a GPU-aware Open MPI asks the driver about every buffer, host buffers included. When these
// get slow, so does every small message.

#include <array>
#include <lockstep/measure.hpp>

#include "driver/api.hpp"

namespace lockstep::kernels::driver {
namespace {

bool is_refusal(CUresult status) {
  return status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_NOT_SUPPORTED;
}

/// Some queries are refused for some memory, and MPI pays for the refusal. So a query is right if
/// it keeps giving its first answer, and `is_right` accepts that.
template <class Query, class IsRight>
void time_query(benchmark::State& state, const Query& query, const IsRight& is_right) {
  const CUresult first = query();
  CUresult last = first;
  MeasureOptions options;
  options.attributes = {{"iteration", "call"}, {"answer", name_of(first)}};
  options.verify = [&] {
    if (last != first || !is_right(last)) throw std::runtime_error("it answered " + name_of(last));
  };
  measure(
      state, [&] { last = query(); }, options);
}

void ask_for_pool(benchmark::State& state, Memory memory) {
  const Word word(memory);
  const auto get = LOCKSTEP_DRIVER(cuPointerGetAttribute);
  CUmemoryPool pool = nullptr;
  time_query(
      state, [&] { return get(&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, word.address()); },
      [&](CUresult status) {
        return is_refusal(status) || (status == CUDA_SUCCESS && pool == nullptr);
      });
}

void ask_for_kind(benchmark::State& state, Memory memory) {
  const Word word(memory);
  const auto get = LOCKSTEP_DRIVER(cuPointerGetAttributes);
  std::array wanted = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_CONTEXT,
                       CU_POINTER_ATTRIBUTE_IS_MANAGED};
  unsigned type = 0;
  CUcontext context = nullptr;
  unsigned managed = 0;
  std::array<void*, 3> answers = {&type, &context, &managed};
  time_query(
      state, [&] { return get(wanted.size(), wanted.data(), answers.data(), word.address()); },
      [&](CUresult status) {
        return status == CUDA_SUCCESS &&
               (type == CU_MEMORYTYPE_DEVICE) == (memory == Memory::device);
      });
}

void ask_for_allocation(benchmark::State& state, Memory memory) {
  const Word word(memory);
  const auto retain = LOCKSTEP_DRIVER(cuMemRetainAllocationHandle);
  const auto release = LOCKSTEP_DRIVER(cuMemRelease);
  time_query(
      state,
      [&] {
        CUmemGenericAllocationHandle handle = 0;
        const CUresult status = retain(&handle, word.pointer());
        return status == CUDA_SUCCESS ? release(handle) : status;
      },
      [](CUresult status) {  // Only memory mapped through the virtual-memory API has a handle.
        return is_refusal(status) || status == CUDA_SUCCESS;
      });
}

void add_query(const std::string& function, void (*run)(benchmark::State&, Memory)) {
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    add_case("driver/" + function + "/memory:" + to_string(memory),
             [run, memory](benchmark::State& state) { run(state, memory); });
  }
}

[[maybe_unused]] const bool added = [] {
  add_query("cuPointerGetAttribute", ask_for_pool);
  add_query("cuPointerGetAttributes", ask_for_kind);
  add_query("cuMemRetainAllocationHandle", ask_for_allocation);
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::driver
