# URL=... FILE=... cmake -P Download.cmake
# The address may hold a login, which a command line would show to anyone.
file(DOWNLOAD "$ENV{URL}" "$ENV{FILE}" STATUS status INACTIVITY_TIMEOUT 60 TLS_VERIFY ON)
list(POP_FRONT status failed)
if(failed)
  message(FATAL_ERROR "The download failed: ${status}")
endif()
