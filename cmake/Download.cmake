# cmake -DURL=... -DFILE=... -P Download.cmake
file(DOWNLOAD ${URL} ${FILE} STATUS status INACTIVITY_TIMEOUT 60 TLS_VERIFY ON)
list(POP_FRONT status failed)
if(failed)
  message(FATAL_ERROR "The download failed: ${status}")
endif()
