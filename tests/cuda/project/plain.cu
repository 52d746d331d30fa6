namespace blas {

template <class T>
__global__ void scale(T* values) {
  values[threadIdx.x] *= 2;
}

}  // namespace blas

void scale_on_gpu() {
  blas::scale<double><<<1, 32>>>(nullptr);
}
