// The little of CPython's stable ABI that module.c needs, so that building takes no Python headers.
#pragma once

typedef struct Object Object;

typedef struct {
  void *data;
  Object *owner;
  long bytes, item_size;
  int read_only, dimensions;
  const char *format;
  long *shape, *strides, *suboffsets;
  void *internal;
} Buffer;

typedef struct {
  const char *name;
  Object *(*function)(Object *module, Object *const *arguments, long count);
  int flags;
  const char *doc;
} Method;

typedef struct {
  long references;
  void *type, *init, *index, *copy;
  const char *name, *doc;
  long state_size;
  Method *methods;
  void *slots, *traverse, *clear, *free;
} Module;

enum { PyBUF_RECORDS_RO = 0x1c, METH_FASTCALL = 0x80, Py_CONSTANT_NONE = 0 };

extern Object *PyExc_NotImplementedError;
Object *PyModuleDef_Init(Module *);
Object *Py_GetConstant(unsigned);
int Py_IsNone(Object *);
void Py_DecRef(Object *);
long PyLong_AsLong(Object *);
double PyFloat_AsDouble(Object *);
int PyObject_GetBuffer(Object *, Buffer *, int flags);
int PyBuffer_IsContiguous(const Buffer *, char order);
void PyBuffer_Release(Buffer *);
Object *PyObject_CallMethod(Object *, const char *name, const char *format, ...);
void *PyMem_Malloc(unsigned long);
Object *PyErr_NoMemory(void);
Object *PyErr_Occurred(void);
void PyErr_SetNone(Object *);
