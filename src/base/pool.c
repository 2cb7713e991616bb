#include "base/pool.h"

static spf_status run_on_caller(spf_context *context, size_t count, spf_task task, void *user) {
    for (size_t i = 0; i < count; i++) {
        SPF_TRY(spf_context_poll(context));
        SPF_TRY(task(user, i, 0));
    }
    return SPF_OK;
}

#ifdef __wasm__

int spf_pool_size(int requested) {
    (void)requested;
    return 1;
}

void spf_pool_destroy(spf_context *context) {
    (void)context;
}

spf_status spf_parallel_for(spf_context *context, size_t count, spf_task task, void *user) {
    return context && task ? run_on_caller(context, count, task, user) : SPF_ERROR_ARGUMENT;
}

#else

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

/* Waking a sleeping thread takes longer than the gap between the stages of a call, so a thread yields
 * this many times before it sleeps. */
enum { YIELDS_BEFORE_SLEEP = 200 };

typedef struct helper {
    spf_pool *pool;
    pthread_t handle;
    int thread;
} helper;

struct spf_pool {
    pthread_mutex_t lock;
    pthread_cond_t wake, idle;
    atomic_uint round;  /* Changes when there is work, or when the pool closes. */
    atomic_int working; /* Helpers inside the round. */
    bool open, closing; /* A helper that wakes too late finds the round no longer open. */

    spf_task task;
    void *user;
    size_t count;
    atomic_size_t next;
    size_t failed_task;
    spf_status status;

    int helper_count;
    helper helpers[];
};

static int available_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

int spf_pool_size(int requested) {
    int threads = requested == SPF_ALL_CORES ? available_cores() : requested;
    return threads < 1 ? 1 : threads > SPF_MAX_THREADS ? SPF_MAX_THREADS : threads;
}

/* `caller` is NULL on helpers, which must not poll. */
static void run_tasks(spf_pool *pool, int thread, const spf_context *caller) {
    for (size_t index; (index = atomic_fetch_add(&pool->next, 1)) < pool->count;) {
        spf_status status = caller ? spf_context_poll(caller) : SPF_OK;
        if (status == SPF_OK)
            status = pool->task(pool->user, index, thread);
        if (status == SPF_OK)
            continue;
        atomic_store(&pool->next, pool->count);
        pthread_mutex_lock(&pool->lock);
        if (index < pool->failed_task) {
            pool->failed_task = index;
            pool->status = status;
        }
        pthread_mutex_unlock(&pool->lock);
    }
}

static void *run_helper(void *argument) {
    const helper *self = argument;
    spf_pool *pool = self->pool;
    for (unsigned seen = 0;;) {
        for (int i = 0; i < YIELDS_BEFORE_SLEEP && atomic_load(&pool->round) == seen; i++)
            sched_yield();
        pthread_mutex_lock(&pool->lock);
        while (atomic_load(&pool->round) == seen)
            pthread_cond_wait(&pool->wake, &pool->lock);
        seen = atomic_load(&pool->round);
        bool closing = pool->closing;
        if (pool->open) {
            atomic_fetch_add(&pool->working, 1);
            pthread_mutex_unlock(&pool->lock);
            run_tasks(pool, self->thread, NULL);
            pthread_mutex_lock(&pool->lock);
            if (atomic_fetch_sub(&pool->working, 1) == 1)
                pthread_cond_signal(&pool->idle);
        }
        pthread_mutex_unlock(&pool->lock);
        if (closing)
            return NULL;
    }
}

/* Where the system refuses a thread, the others share its work. */
static spf_status start_pool(spf_context *context) {
    size_t size = sizeof(spf_pool) + (size_t)context->threads * sizeof(helper);
    spf_pool *pool = context->allocator.allocate(context->allocator.user, size);
    if (!pool)
        return SPF_ERROR_MEMORY;
    *pool = (spf_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                       .wake = PTHREAD_COND_INITIALIZER,
                       .idle = PTHREAD_COND_INITIALIZER};
    for (int thread = 1; thread < context->threads; thread++) {
        helper *added = &pool->helpers[pool->helper_count];
        *added = (helper){.pool = pool, .thread = thread};
        if (pthread_create(&added->handle, NULL, run_helper, added) != 0)
            break;
        pool->helper_count++;
    }
    context->pool = pool;
    return SPF_OK;
}

void spf_pool_destroy(spf_context *context) {
    spf_pool *pool = context->pool;
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    atomic_fetch_add(&pool->round, 1);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i].handle, NULL);
    pthread_cond_destroy(&pool->idle);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    context->allocator.release(context->allocator.user, pool);
}

spf_status spf_parallel_for(spf_context *context, size_t count, spf_task task, void *user) {
    if (!context || !task)
        return SPF_ERROR_ARGUMENT;
    if (context->threads == 1 || count < 2)
        return run_on_caller(context, count, task, user);
    if (!context->pool)
        SPF_TRY(start_pool(context));
    spf_pool *pool = context->pool;

    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->user = user;
    pool->count = count;
    pool->failed_task = SIZE_MAX;
    pool->status = SPF_OK;
    pool->open = true;
    atomic_store(&pool->next, 0);
    atomic_fetch_add(&pool->round, 1);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);

    run_tasks(pool, 0, context);

    for (int i = 0; i < YIELDS_BEFORE_SLEEP && atomic_load(&pool->working); i++)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (atomic_load(&pool->working))
        pthread_cond_wait(&pool->idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return pool->status;
}

#endif
